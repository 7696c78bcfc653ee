import subprocess
import sys

from tests.campaign import rounds
from tests.rigs.program import environment


def test_no_file_crashes_hangs_or_swells_a_parser(tmp_path):
    count = len(rounds(400, 30_000))
    command = [sys.executable, "-m", "tests.campaign.fuzzing", tmp_path, str(count)]
    done = subprocess.run(command, capture_output=True, text=True, env=environment(OPENBLAS_NUM_THREADS="1"))
    tried = done.stdout.splitlines()
    assert (done.returncode, len(tried)) == (0, count), f"{tried[-1:]}\n{done.stderr}"
