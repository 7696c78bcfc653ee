"""Where hridesk keeps what belongs to no study."""

from pathlib import Path

import platformdirs

_APP = "hridesk"


def _made(folder: Path) -> Path:
    folder.mkdir(parents=True, exist_ok=True)
    return folder


def demo_folder() -> Path:
    return _made(platformdirs.user_cache_path(_APP, appauthor=False) / "demos")


def rescue_folder() -> Path:
    return _made(platformdirs.user_data_path(_APP, appauthor=False) / "rescued")


def preferences_file() -> Path:
    return platformdirs.user_config_path(_APP, appauthor=False) / "preferences.ini"


def default_study() -> Path:
    return platformdirs.user_documents_path() / "hridesk study"
