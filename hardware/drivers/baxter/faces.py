"""The pictures for Baxter's head: three drawn here, a block of any named colour, and the lab's own files."""

import math
from base64 import b64encode
from collections.abc import Mapping
from pathlib import Path

from PIL import Image, ImageColor, ImageDraw, ImageOps

from hardware.commands import RobotError

WIDTH, HEIGHT = 1024, 600
STRIP = 12
DRAWN = ("calm", "smile", "star")
_GROUND, _INK, _GOLD = "#f4f6f8", "#1c212b", "#f2b705"


class Faces:
    def __init__(self, files: Mapping[str, str]) -> None:
        self._own = {name: _load(name, Path(path).expanduser()) for name, path in files.items()}
        self._encoded: dict[str, list[bytes]] = {}

    def has(self, name: str) -> bool:
        return name in self._own or name in DRAWN or name.lower() in ImageColor.colormap

    def encoded(self, name: str) -> list[bytes]:
        """Its bgr8 pixels in base64, in strips: one long call would keep the interpreter from the stop key."""
        if name not in self._encoded:
            picture = self._own[name] if name in self._own else _draw(name)
            strips = (picture.crop((0, top, WIDTH, top + STRIP)) for top in range(0, HEIGHT, STRIP))
            self._encoded[name] = [b64encode(strip.tobytes("raw", "BGR")) for strip in strips]
        return self._encoded[name]


def _load(name: str, path: Path) -> Image.Image:
    try:
        with Image.open(path) as picture:
            return ImageOps.pad(picture.convert("RGB"), (WIDTH, HEIGHT))
    except (OSError, ValueError, Image.DecompressionBombError) as error:
        raise RobotError(f"face_{name}: {path} cannot be read as a picture. Give a PNG or JPEG's full path.") from error


def _draw(name: str) -> Image.Image:
    picture = Image.new("RGB", (WIDTH, HEIGHT), _GROUND)
    pen = ImageDraw.Draw(picture)
    x, y = WIDTH // 2, HEIGHT // 2
    if name == "star":
        corners = [(280 if n % 2 == 0 else 115, n * math.pi / 5) for n in range(10)]
        pen.polygon([(x + r * math.sin(turn), y + 25 - r * math.cos(turn)) for r, turn in corners], _GOLD)
    elif name in DRAWN:
        for eye in (x - 190, x + 190):
            pen.ellipse((eye - 55, 120, eye + 55, 270), _INK)
        if name == "smile":
            pen.chord((x - 220, 220, x + 220, 540), 0, 180, _INK)
        else:
            pen.arc((x - 200, 280, x + 200, 470), 35, 145, _INK, 20)
    else:
        pen.rounded_rectangle((x - 220, y - 220, x + 220, y + 220), 40, name, _INK, 10)
    return picture
