"""`hridesk export` in the window."""

from functools import partial
from pathlib import Path

from PySide6.QtGui import QCursor
from PySide6.QtWidgets import QMenu, QWidget

from console.formats.export import FORMATS, export
from console.formats.sources import Sources
from ui.screens.page import Page

MOST_NOTICES = 3


def offer_exports(page: Page, source: Path, folder: Path, under: QWidget | None = None) -> None:
    menu = QMenu(page)
    for form in FORMATS:
        menu.addAction(form, partial(export_from, page, source, folder, form))
    menu.popup(under.mapToGlobal(under.rect().bottomLeft()) if under else QCursor.pos())


def export_from(page: Page, source: Path, folder: Path, form: str) -> None:
    def done(result: Sources) -> None:
        more = len(result.notices) - MOST_NOTICES
        notices = [*result.notices[:MOST_NOTICES], *([f"The report lists {more} more."] if more > 0 else [])]
        page.news.say(" ".join([f"Wrote {out}.", *notices]), "warn" if notices else "good")

    if out := page.ask_where_to_save("Export", folder / f"{source.stem}-{form}{FORMATS[form].suffix}"):
        page.news.say("Exporting…", "muted")
        page.background.run(partial(export, source, form, out), done)
