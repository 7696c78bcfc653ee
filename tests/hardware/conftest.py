import shutil
from contextlib import ExitStack

import pytest

from hardware import link
from tests.rigs.owner import Owner


@pytest.fixture
def kept():
    """Closes what it is given when the test ends, the last first."""
    with ExitStack() as stack:
        yield lambda thing: stack.callback(thing.close) and thing


@pytest.fixture
def link_to(kept):
    return lambda *arguments, **options: kept(Owner(*arguments, **options))


@pytest.fixture(autouse=True)
def _reconnect_sooner(monkeypatch):
    monkeypatch.setattr(link, "RETRY_S", 0.05)


@pytest.fixture
def loudspeaker(tmp_path, monkeypatch):
    """A sound card that is a file."""
    if not shutil.which("espeak-ng"):
        pytest.skip("needs espeak-ng")
    sound, settings = tmp_path / "sound.raw", tmp_path / "alsa.conf"
    settings.write_text(f'pcm.default {{ type file; file "|cat >> {sound}"; format raw; slave.pcm {{ type null }} }}')
    monkeypatch.setenv("ALSA_CONFIG_PATH", str(settings))
    monkeypatch.setenv("PULSE_SERVER", f"unix:{tmp_path}/none")
    return sound
