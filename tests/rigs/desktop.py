"""A private X server with no window manager, and a keyboard and mouse to work it."""

import os
import subprocess
import time
from contextlib import suppress

from Xlib import XK, X, display, error
from Xlib.ext import xtest

from tests.rigs import eventually

_KEYSYMS = {"ctrl": "Control_L", "shift": "Shift_L", "enter": "Return", "esc": "Escape", "backspace": "BackSpace"}


class Desktop:
    def __init__(self, width=1366, height=768):
        ours, theirs = os.pipe()
        options = ["-displayfd", str(theirs), "-screen", "0", f"{width}x{height}x24", "-nolisten", "tcp", "-noreset"]
        self._server = subprocess.Popen(["Xvfb", *options], pass_fds=[theirs], stderr=subprocess.DEVNULL)
        os.close(theirs)
        with os.fdopen(ours) as number:
            self.name = f":{number.readline().strip()}"
        self.x = display.Display(self.name)
        self.root = self.x.screen().root
        self.env = {"DISPLAY": self.name, "QT_QPA_PLATFORM": "xcb"}

    def close(self):
        self.x.close()
        self._server.terminate()
        self._server.wait()

    def find(self, title="hridesk"):
        for window in reversed(self.root.query_tree().children):
            with suppress(error.XError):
                name = window.get_full_text_property(self.x.get_atom("_NET_WM_NAME"), self.x.get_atom("UTF8_STRING"))
                if title in (name or "") and window.get_attributes().map_state == X.IsViewable:
                    return window
        return None

    def focus(self, title="hridesk"):
        window = eventually(lambda: self.find(title), 30)
        window.set_input_focus(X.RevertToParent, X.CurrentTime)
        self.x.sync()
        return window

    def open_another_program(self):
        window = self.root.create_window(0, 0, 20, 20, 0, X.CopyFromParent)
        window.map()
        self.x.sync()
        window.set_input_focus(X.RevertToParent, X.CurrentTime)
        self.x.sync()
        return window

    def press(self, *chords, hold=0.0):
        """Chords such as `g` or `ctrl+enter`. Returns when the last went down, on the monotonic clock."""
        for chord in chords:
            codes = [self._keycode(name) for name in (chord.split("+") if len(chord) > 1 else chord)]
            for code in codes:
                xtest.fake_input(self.x, X.KeyPress, code)
            if not hold:
                self._release(codes)
            pressed = time.monotonic()
            self.x.flush()
            if hold:
                time.sleep(hold)
                self._release(codes)
                self.x.flush()
        return pressed

    def type(self, text):
        for letter in text:
            shifted = self.x.keycode_to_keysym(self._keycode(letter), 0) != ord(letter)
            self.press(f"shift+{letter}" if shifted and letter != "+" else letter)

    def click(self, x, y, button=1):
        xtest.fake_input(self.x, X.MotionNotify, x=x, y=y)
        xtest.fake_input(self.x, X.ButtonPress, button)
        xtest.fake_input(self.x, X.ButtonRelease, button)
        self.x.sync()

    def screenshot(self, path):
        from PySide6.QtGui import QImage

        size = self.root.get_geometry()
        pixels = self.root.get_image(0, 0, size.width, size.height, X.ZPixmap, 0xFFFFFFFF).data
        QImage(pixels, size.width, size.height, QImage.Format.Format_RGB32).save(str(path))

    def _release(self, codes):
        for code in reversed(codes):
            xtest.fake_input(self.x, X.KeyRelease, code)

    def _keycode(self, name):
        return self.x.keysym_to_keycode(ord(name) if len(name) == 1 else XK.string_to_keysym(_KEYSYMS.get(name, name)))
