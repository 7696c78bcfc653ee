"""Hold-to-code, and a quiet sound for each code, so that the operator's eyes can stay on the child."""

import wave
from collections.abc import Callable
from pathlib import Path

import numpy as np
from PySide6.QtCore import QObject, QUrl

from console.files.folders import sound_folder
from console.session import intents
from console.session.intents import Intent
from console.session.task import AnyTask
from ui.desktop.multimedia import check_extra

RATE, SECONDS, LOUDNESS = 22050, 0.07, 0.15
_SEMITONES = (0, 12, -7, 7, 4, 16, -3, 9, 19, 2, 14, -10)  # far apart first, for the codes used most


class HeldCodes:
    """A code that holds while its key is down, and whose release gives another."""

    def __init__(self, task: AnyTask, on: bool) -> None:
        held = task.while_held if on else {}
        self._holds: dict[Intent, Intent] = {intents.Code(code): intents.Code(then) for code, then in held.items()}
        self._down = ""
        self._then: Intent | None = None
        self._observations = task.observations

    def pressed(self, key: str, intent: Intent) -> None:
        if isinstance(intent, intents.Code) and intent.code not in self._observations:
            self._down, self._then = key, self._holds.get(intent)

    def released(self, key: str) -> Intent | None:
        """Nothing, if another code has been given since the key went down."""
        if key.removeprefix("Ctrl+") != self._down.removeprefix("Ctrl+"):
            return None
        then, self._then = self._then, None
        return then


def tone_file(number: int) -> Path:
    t = np.arange(int(RATE * SECONDS)) / RATE
    pitch = 440 * 2 ** (_SEMITONES[number % len(_SEMITONES)] / 12)
    samples = LOUDNESS * np.sin(2 * np.pi * pitch * t) * np.hanning(len(t))
    with wave.open(str(path := sound_folder() / f"{number}.wav"), "wb") as file:
        file.setparams((1, 2, RATE, 0, "NONE", ""))
        file.writeframes((samples * 32767).astype("<i2").tobytes())
    return path


def code_sounds(task: AnyTask, parent: QObject) -> dict[Intent, Callable[[], None]]:
    """What plays each code's own note."""
    check_extra("A sound for each code")
    from PySide6.QtMultimedia import QSoundEffect

    sounds: dict[Intent, Callable[[], None]] = {}
    for number, code in enumerate(task.code_names):
        effect = QSoundEffect(parent)
        effect.setSource(QUrl.fromLocalFile(tone_file(number)))
        sounds[intents.Code(code)] = effect.play
    return sounds
