"""`hridesk export` in the window."""

from functools import partial
from pathlib import Path

from PySide6.QtGui import QCursor
from PySide6.QtWidgets import QMenu, QWidget

from console.formats.export import FORMATS, export
from console.formats.sources import Sources
from ui.widgets.page import Page

MOST_NOTICES = 3


def offer_exports(
    page: Page, source: Path, folder: Path, under: QWidget | None = None, only_blind: bool = False
) -> None:
    menu = QMenu(page)
    for blind in (True,) if only_blind else (False, True):
        menu.addSeparator()
        for form, each in FORMATS.items():
            if each.can_blind or not blind:
                title = f"{each.title}, blind" if blind else each.title
                menu.addAction(title, partial(export_from, page, source, folder, form, blind))
    menu.popup(under.mapToGlobal(under.rect().bottomLeft()) if under else QCursor.pos())


def export_from(page: Page, source: Path, folder: Path, form: str, blind: bool = False) -> None:
    def done(result: Sources) -> None:
        more = len(result.notices) - MOST_NOTICES
        notices = [*result.notices[:MOST_NOTICES], *([f"The report lists {more} more."] if more > 0 else [])]
        page.news.say(" ".join([f"Wrote {out}.", *notices]), "warn" if notices else "good")

    suffix = "" if FORMATS[form].file_a_session and source.is_dir() else FORMATS[form].suffix
    stem = f"{source.stem}-{form}-blind" if blind else f"{source.stem}-{form}"
    if out := page.ask_where_to_save("Export", folder / f"{stem}{suffix}"):
        page.news.say("Exporting…", "muted")
        page.background.run(partial(export, source, form, out, blind), done)
