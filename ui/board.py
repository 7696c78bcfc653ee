"""What a task brings to the frame that the live and replay screens share."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from typing import Any

from PySide6.QtWidgets import QLayout, QVBoxLayout, QWidget

from console.session import Session
from ui.widgets.timeline import Lane


class Board(ABC):
    left: QVBoxLayout  # panels, the first of which says what the robot is doing
    centre: QLayout
    right: QLayout
    tools: list[QWidget]
    lanes: list[Lane]
    span_s: float  # how much of the timeline shows at first
    figures: dict[str, QWidget]  # what can be saved as a picture, by name
    view_keys: dict[str, Callable[[], None]]  # keys that change only what is shown

    blind = False

    def blindfold(self) -> None:
        """Hide whatever would give the participant's arm away."""
        self.blind = True

    @abstractmethod
    def present(self, session: Session[Any], belief: Any) -> None:
        """Show a new snapshot. `belief` is None until the learner first answers."""

    @abstractmethod
    def animate(self, session: Session[Any], now: float) -> None:
        """Move what moves with the clock alone."""

    @abstractmethod
    def progress(self, session: Session[Any]) -> str:
        """A few words to go beside the clock."""

    @abstractmethod
    def tally(self, session: Session[Any]) -> str:
        """The session so far, in one line."""

    @abstractmethod
    def guidance(self, session: Session[Any]) -> tuple[str, str]:
        """A headline and advice, while the session is armed."""

    @abstractmethod
    def next_move(self, session: Session[Any]) -> tuple[str, str]:
        """What arming will do and how to prepare for it, while the session is held."""
