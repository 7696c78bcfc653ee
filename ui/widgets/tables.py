"""A read-only table of plain text."""

from collections.abc import Sequence

from PySide6.QtCore import QAbstractTableModel, QModelIndex, QPersistentModelIndex, Qt, Signal
from PySide6.QtWidgets import QAbstractItemView, QTableView

from ui.desktop import theme

Index = QModelIndex | QPersistentModelIndex
_ROOT = QModelIndex()


class _Rows(QAbstractTableModel):
    def __init__(self) -> None:
        super().__init__()
        self.headings: Sequence[str] = ()
        self.rows: Sequence[Sequence[str]] = ()

    def rowCount(self, parent: Index = _ROOT) -> int:
        return len(self.rows)

    def columnCount(self, parent: Index = _ROOT) -> int:
        return len(self.headings)

    def data(self, index: Index, role: int = Qt.ItemDataRole.DisplayRole) -> str | None:
        return self.rows[index.row()][index.column()] if role == Qt.ItemDataRole.DisplayRole else None

    def headerData(
        self, section: int, orientation: Qt.Orientation, role: int = Qt.ItemDataRole.DisplayRole
    ) -> str | None:
        shown = role == Qt.ItemDataRole.DisplayRole and orientation == Qt.Orientation.Horizontal
        return self.headings[section] if shown else None


class TextTable(QTableView):
    row_changed = Signal()

    def __init__(self, name: str) -> None:
        super().__init__(showGrid=False, wordWrap=False)
        self.source = _Rows()
        self.setAccessibleName(name)
        self.setModel(self.source)
        self.setTabKeyNavigation(False)
        self.setSelectionBehavior(QAbstractItemView.SelectionBehavior.SelectRows)
        self.setSelectionMode(QAbstractItemView.SelectionMode.SingleSelection)
        self.verticalHeader().hide()
        heading = self.horizontalHeader()
        heading.setStretchLastSection(True)
        heading.setHighlightSections(False)
        heading.setResizeContentsPrecision(30)
        heading.setDefaultAlignment(Qt.AlignmentFlag.AlignLeft)
        self.selectionModel().selectionChanged.connect(lambda *_: self.row_changed.emit())

    @property
    def row(self) -> int | None:
        return next((index.row() for index in self.selectionModel().selectedRows()), None)

    def fill(self, headings: Sequence[str], rows: Sequence[Sequence[str]]) -> None:
        self.source.beginResetModel()
        self.source.headings, self.source.rows = headings, rows
        self.source.endResetModel()
        self.restyle()
        self.row_changed.emit()

    def restyle(self) -> None:
        self.verticalHeader().setDefaultSectionSize(theme.px(28))
        self.resizeColumnsToContents()
        for column in range(len(self.source.headings) - 1):
            self.setColumnWidth(column, min(self.columnWidth(column) + theme.px(10), theme.px(320)))
