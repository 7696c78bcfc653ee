"""Where a key sits on a US keyboard, for layouts on which that key types something else."""

import sys
import unicodedata

from PySide6.QtGui import QKeyEvent

# Rows of the PC's scan codes, which X11 and Wayland report 8 higher. macOS numbers its keys in an order of its own.
_ROWS = {2: "1234567890-=", 16: "QWERTYUIOP[]", 30: "ASDFGHJKL;'", 44: "ZXCVBNM,./"}
_SHIFT = 0 if sys.platform == "win32" else 8
_BY_SCAN_CODE = {first + place + _SHIFT: key for first, keys in _ROWS.items() for place, key in enumerate(keys)}
_BY_MAC_CODE = dict(enumerate("ASDFHGZXCV BQWERYT123465=97-80]OU[IP LJ'K;\\,/NM."))


def by_position(event: QKeyEvent, typed: str) -> str:
    """The digit under AZERTY's & or é, or the Latin letter under a Cyrillic or Greek one. Otherwise nothing."""
    mac = sys.platform == "darwin"
    key = (_BY_MAC_CODE.get(event.nativeVirtualKey()) if mac else _BY_SCAN_CODE.get(event.nativeScanCode())) or ""
    if len(typed) != 1:
        return ""
    foreign = typed.isalpha() and "LATIN" not in unicodedata.name(typed, "")
    return key.strip() if key != typed and (foreign or key.isdigit()) else ""
