"""The settings that every task's protocol has."""

import re
from collections.abc import Collection, Iterable, Iterator, Mapping
from typing import Annotated, ClassVar

from msgspec import Meta, Struct, field, to_builtins

from console.basics.errors import suggest
from console.session import intents
from console.session.intents import Intent
from hardware.commands import MAX_GESTURE_BYTES, MAX_SAY_BYTES, Command, Do, Say

Id = Annotated[str, Meta(pattern=r"^[^\W_][\w-]*\Z", max_length=40)]
Name = Annotated[str, Meta(min_length=1, max_length=80)]
Chance = Annotated[float, Meta(ge=0, le=1)]

NO_LEARNER = "none"
_KEY = re.compile(r"\S|F[1-9]|F1[0-2]")
FIXED_KEYS: dict[str, Intent] = {
    "Esc": intents.Stop(),
    "Space": intents.Stop(),
    "Ctrl+Enter": intents.Arm(),
    "Enter": intents.Approve(),
    "Backspace": intents.Correct(None),
    "Ctrl+E": intents.AskToEnd(),
    "F2": intents.SetMode("auto"),
    "F3": intents.SetMode("approve"),
    "F4": intents.SetMode("manual"),
}


class SettingError(Exception):
    def __init__(self, setting: str, problem: str) -> None:
        super().__init__(f"{setting}: {problem}")


class Settings(Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    pass


class Binding(Settings, frozen=True):
    setting: str
    key: str
    intent: Intent
    fixed: bool = False  # the key is the task's own, and no setting's


class Item(Settings, frozen=True, kw_only=True):
    """Something with a button. Without a key it can still be clicked."""

    id: Id
    name: Name
    key: str = ""


class Expression(Settings, frozen=True, kw_only=True):
    """Words, a gesture, or both at once."""

    say: str = ""
    do: str = ""

    def commands(self) -> tuple[Command, ...]:
        return (*([Say(self.say)] if self.say.strip() else []), *([Do(self.do)] if self.do else []))

    def check(self, setting: str) -> None:
        if len(self.say.encode()) > MAX_SAY_BYTES:
            raise SettingError(f"{setting}.say", f"is over {MAX_SAY_BYTES} bytes. Shorten it.")
        if self.do and (len(self.do.encode()) > MAX_GESTURE_BYTES or not re.fullmatch(r"[\w./-]+", self.do)):
            raise SettingError(f"{setting}.do", f"must be one word of at most {MAX_GESTURE_BYTES} bytes.")


class PaletteEntry(Item, frozen=True, kw_only=True):
    say: str = ""
    do: str = ""
    praise: bool = False

    @property
    def expression(self) -> Expression:
        return Expression(say=self.say, do=self.do)


class Keys(Settings, frozen=True, kw_only=True):
    pause: str = "P"
    sync: str = "S"
    note: str = "/"
    say: str = "V"


class Learning(Settings, frozen=True, kw_only=True):
    name: str = NO_LEARNER

    def in_use(self) -> dict[str, object]:
        """The constants that the named learner reads."""
        return {}


class BaseProtocol(Settings, frozen=True, kw_only=True, tag_field="task"):
    arms: ClassVar[tuple[str, ...]] = ()  # what a study can allocate to the setting `arm`, and hide
    choices: ClassVar[Mapping[str, Mapping[str, str]]] = {}  # the settings that set-up offers, with each value's words
    learner_tables: ClassVar[tuple[str, ...]] = ("learner",)  # the tables of settings that only the learner reads

    name: Name
    observations: Annotated[tuple[Item, ...], Meta(max_length=24)] = ()
    palette: Annotated[tuple[PaletteEntry, ...], Meta(max_length=24)] = ()
    timeout_s: Annotated[float, Meta(ge=0.1, le=600)] = 15.0
    robot: dict[str, str | float] = field(default_factory=dict)  # settings for the robot's driver
    learner: Learning = Learning()
    keys: Keys = Keys()

    @property
    def task(self) -> str:
        return str(self.__struct_config__.tag)

    @property
    def given_arm(self) -> str:
        return ""

    def action_names(self) -> dict[str, str]:
        """By id."""
        return {}

    def response_names(self) -> dict[str, str]:
        """By id."""
        return {}

    def meaning(self) -> dict[str, object]:
        """The settings that decide what a step was. Steps are pooled only where all of these agree."""
        shared = BaseProtocol.__struct_fields__
        return {name: value for name, value in to_builtins(self).items() if name not in shared}

    def repertoire(self, seconds: float) -> list[tuple[str, tuple[Command, ...]]]:
        """All that the task itself can have the robot do, each with a name, and with no motion over `seconds`."""
        return []

    def verbs(self) -> frozenset[str]:
        """What a robot must support."""
        return frozenset(command.verb for _, commands in self.repertoire(0) for command in commands)

    def motions(self) -> list[str]:
        """A line on each action's speed and direction, so that a slip in a number is seen before the robot shows it."""
        return []

    def check(self) -> None:
        """Raise SettingError for whatever types and ranges alone cannot rule out."""
        check_unique("palette", (entry.id for entry in self.palette))
        for number, entry in enumerate(self.palette, 1):
            entry.expression.check(f"palette[{number}]")
            if not entry.expression.commands():
                raise SettingError(f"palette[{number}]", "has nothing to say or do. Add `say` or `do`.")
        self.keymap()

    def own_bindings(self) -> Iterator[Binding]:
        """The keys of the task's own codes, actions and intents."""
        return iter(())

    def spare_keys(self) -> dict[str, Intent]:
        """Keys that have a meaning unless an action is bound to them, and that nothing else may take."""
        return {}

    def bindings(self) -> Iterator[Binding]:
        yield Binding("keys.pause", self.keys.pause, intents.Pause())
        yield Binding("keys.sync", self.keys.sync, intents.Sync())
        yield Binding("keys.note", self.keys.note, intents.OpenNote())
        yield Binding("keys.say", self.keys.say, intents.OpenNote("speech"))
        yield from self.own_bindings()
        yield from code_bindings("observations", self.observations)
        for number, entry in enumerate(self.palette, 1):
            yield Binding(f"palette[{number}].key", entry.key, intents.Perform(entry.id))

    def keymap(self) -> dict[str, Intent]:
        """What each key asks for, by names such as `G`, `Ctrl+G` and `Esc`."""
        keymap = dict(FIXED_KEYS)
        owners = dict.fromkeys(keymap, "hridesk itself")
        for binding in self.bindings():
            key = binding.key.title()
            if not (plain := key.removeprefix("Ctrl+")):
                continue
            if not (binding.fixed or _KEY.fullmatch(plain)):
                raise SettingError(binding.setting, f"{binding.key!r} is not a key. Use one character, or F5 to F12.")
            if key in owners:
                raise SettingError(
                    binding.setting, f"the key {key} is bound twice, here and by {owners[key]}. Choose another key."
                )
            keymap[key], owners[key] = binding.intent, binding.setting
        return self.spare_keys() | keymap


def code_binding(setting: str, key: str, code: str) -> Iterator[Binding]:
    yield Binding(setting, key, intents.Code(code))
    yield Binding(setting, f"Ctrl+{key}", intents.Correct(code))


def code_bindings(table: str, items: Iterable[Item]) -> Iterator[Binding]:
    for number, item in enumerate(items, 1):
        yield from code_binding(f"{table}[{number}].key", item.key, item.id)


def override_bindings(table: str, items: Iterable[Item]) -> Iterator[Binding]:
    for number, item in enumerate(items, 1):
        yield Binding(f"{table}[{number}].key", item.key, intents.Override(item.id))


def check_unique(setting: str, ids: Iterable[str]) -> None:
    seen: set[str] = set()
    for name in ids:
        if name.casefold() in seen:
            raise SettingError(setting, f"{name} is used twice. Give each its own id, differing in more than case.")
        seen.add(name.casefold())


def check_known(setting: str, value: str, choices: Collection[str]) -> None:
    if value not in choices:  # they are listed only on failure, since listing learners searches for plug-ins
        raise SettingError(setting, f"{value!r} is not known here. {suggest(value, list(choices))}")
