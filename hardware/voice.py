"""Speech from this computer, for robots that have none. Each phrase is a process, so a stop can end it at once."""

import re
import shutil
import subprocess
import sys
from collections.abc import Callable
from queue import SimpleQueue
from threading import Lock, Thread

_WINDOWS = (
    "[Console]::InputEncoding = [Text.Encoding]::UTF8; Add-Type -AssemblyName System.Speech; "
    "(New-Object System.Speech.Synthesis.SpeechSynthesizer).Speak([Console]::In.ReadToEnd())"
)
# Each reads the words from its standard input, so they can never be taken for options or code.
PROGRAM = {"darwin": ["say"], "win32": ["powershell", "-NoProfile", "-Command", _WINDOWS]}.get(
    sys.platform, ["espeak-ng", "-b", "1", "--stdin"]
)
ADVICE = f"Install {PROGRAM[0]}, with which this computer speaks for it."
# Control characters and [[ begin commands to the synthesiser.
_MARKUP = re.compile(r"[\x00-\x1f]|(?<=\[)(?=\[)")

Ending = Callable[[str], None]


def can_speak() -> bool:
    return shutil.which(PROGRAM[0]) is not None


class Voice:
    """Speaks one phrase after another. No method waits."""

    def __init__(self) -> None:
        self._phrases: SimpleQueue[tuple[int, str, Ending] | None] = SimpleQueue()
        self._lock = Lock()
        self._hushes = 0
        self._speaker: subprocess.Popen[bytes] | None = None
        Thread(target=self._run, name="voice", daemon=True).start()

    def say(self, text: str, ended: Ending) -> None:
        """Unless it is hushed first, `ended` hears why the phrase failed, or nothing if it was spoken."""
        self._phrases.put((self._hushes, text, ended))

    def hush(self) -> None:
        with self._lock:
            self._hushes += 1
            if self._speaker:
                self._speaker.kill()

    def close(self) -> None:
        """What has been asked for is still spoken."""
        self._phrases.put(None)

    def _run(self) -> None:
        while phrase := self._phrases.get():
            hushes, text, ended = phrase
            problem = self._speak(hushes, text) if hushes == self._hushes else ""
            if hushes == self._hushes:
                ended(problem)

    def _speak(self, hushes: int, text: str) -> str:
        try:
            speaker = subprocess.Popen(
                PROGRAM,
                stdin=subprocess.PIPE,
                stdout=subprocess.DEVNULL,
                stderr=subprocess.PIPE,
                creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0),  # a console window would take the keyboard
            )
        except OSError as error:
            return f"{PROGRAM[0]} cannot be run ({error.strerror})"
        with self._lock:
            self._speaker = speaker
            if hushes != self._hushes:
                speaker.kill()
        complaints = speaker.communicate(_MARKUP.sub(" ", text).encode(errors="replace"))[1]
        # espeak-ng exits with 0 even when it found no loudspeaker.
        failed = speaker.returncode or re.search(rb"^error:", complaints, re.MULTILINE)
        return "this computer could not play sound" if failed else ""
