"""What the runner hands to the live screen."""

from pathlib import Path
from typing import Any

from msgspec import Struct

from console.session.state import Session


class Snapshot(Struct, frozen=True, eq=False):
    """All that a screen draws. Its events are in the log, unless `unsaved` says why not."""

    session: Session[Any]
    belief: Any
    unsaved: str = ""
    rescued: Path | None = None  # while they are unsaved, a copy that has them all
    closed: bool = False  # the session is over, and all of it is on the disk
