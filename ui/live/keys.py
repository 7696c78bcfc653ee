"""The operator's keyboard in a live session: their own keys, hold-to-code and sounds."""

from collections.abc import Callable

from PySide6.QtCore import QObject

from console.basics.errors import USER_ERRORS, explain
from console.live.runner import Runner
from console.protocols.operators import Operator, keymap_for, load_operator
from console.session import intents
from console.session.intents import Intent
from ui.input.coding_aids import HeldCodes, code_sounds
from ui.input.keys import KeyRouter


class LiveKeys(QObject):
    """A fault in the operator's settings never keeps a session from starting. It ends up in `problem`."""

    def __init__(self, runner: Runner) -> None:
        super().__init__()
        self.ask: Callable[[Intent, float], None] = lambda _intent, _t: None
        self.view_keys: dict[str, Callable[[], None]] = {}
        self.keymap: dict[str, Intent] = runner.task.protocol.keymap()
        self.sounds: dict[Intent, Callable[[], None]] = {}
        self.problem = ""
        self._runner = runner
        operator = Operator()
        try:
            operator = load_operator(runner.snapshot.session.header.operator)
            self.keymap = keymap_for(runner.task, operator)
            self.sounds = code_sounds(runner.task, self) if operator.sounds else {}
        except USER_ERRORS as error:
            self.problem = f"{explain(error)} The keys in use are those on the buttons."
        self._held = HeldCodes(runner.task, operator.hold_to_code)
        self.router = KeyRouter(self, self._press, repeating=tuple({"Up", "Down"} - set(self.keymap)))
        self.router.stop_keys = [key for key, intent in self.keymap.items() if intent == intents.Stop()]
        self.router.on_release = self._release if operator.hold_to_code else None

    def _press(self, name: str, pressed_at: float) -> bool:
        if intent := self.keymap.get(name):
            self.ask(intent, round(pressed_at - self._runner.zero, 4))
            self._held.pressed(name, intent)
        elif name in self.view_keys:
            self.view_keys[name]()
        return name in self.keymap or name in self.view_keys

    def _release(self, name: str, released_at: float) -> None:
        if intent := self._held.released(name):
            self.ask(intent, round(released_at - self._runner.zero, 4))
