"""What the window remembers between runs. None of it affects a session's results."""

from PySide6.QtCore import QSettings

from console.files.folders import preferences_file


def _settings() -> QSettings:
    return QSettings(str(preferences_file()), QSettings.Format.IniFormat)


def recall(name: str, default: str = "") -> str:
    return str(_settings().value(name, default))


def remember(name: str, value: str) -> None:
    _settings().setValue(name, value)
