"""Files that ship with hridesk: the built-in protocols and the icon."""

from pathlib import Path

FOLDER = Path(__file__).parent
