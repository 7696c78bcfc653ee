"""`python -m tests.installed COMMAND` tries an installed hridesk from an empty folder: terminal, Python and window."""

import os
import subprocess
import sys
import tempfile
from pathlib import Path

from tests.rigs.desktop import Desktop
from tests.rigs.program import Program, environment

command = sys.argv[1]
with tempfile.TemporaryDirectory() as folder:
    os.chdir(folder)
    alone = {"PYTHONPATH": "", "XDG_CACHE_HOME": folder, "XDG_CONFIG_HOME": folder}
    assert "Step 5" in subprocess.check_output([command, "demo"], env=environment(**alone), text=True)
    script = "import hridesk, importlib.resources as r; assert (r.files('hridesk') / 'py.typed').is_file(); "
    script += "print(hridesk.simulate('chase', 2, runs=1)['step'])"
    python = Path(command).with_name("python")
    assert subprocess.check_output([python, "-c", script], env=environment(**alone), text=True) == "[1, 2]\n"
    desktop = Desktop()
    try:
        program = Program(desktop, folder, "demo", command=[command], **alone)
        program.wait_for("acknowledged")
        assert "Traceback" not in program.close()
    finally:
        desktop.close()
    os.chdir("/")
print(f"{command} works from another folder")
