import pytest

from console.errors import InputError
from console.launch import Plan, prepare
from console.study.folder import Study, describe_log
from tests.rigs.sessions import Operator


def plan(folder, participant):
    return Plan(protocol="chase", study=folder, participant=participant, robot="tcp://127.0.0.1:1")


def store(folder, operator):
    return operator.save(Study(folder).new_log(operator.session.header))


@pytest.mark.parametrize("name", ["../P1", "a/b", "a\\b", "..", "/tmp/x", "C:x", "", "a\0", "a\nb", "=1+1", "x" * 41])
def test_a_participant_id_cannot_leave_the_study_folder(tmp_path, name):
    with pytest.raises(InputError, match="cannot be a participant ID"):
        prepare(plan(tmp_path, name))


def test_only_real_sessions_that_started_count_as_visits(tmp_path):
    store(tmp_path, Operator().play("Ctrl+Enter", 3))
    store(tmp_path, Operator(robot="sim").play("Ctrl+Enter", 3))
    store(tmp_path, Operator().play("Ctrl+E"))
    store(tmp_path, Operator()).write_bytes(b"")
    assert [prepare(plan(tmp_path, name)).visit for name in ("P01", "P0", "Émile 2")] == [2, 1, 1]
    assert sorted(describe_log(path).status for path in Study(tmp_path).logs()) == [
        "crashed",
        "crashed",
        "ended",
        "unreadable",
    ]
    with pytest.raises(InputError, match="only in case"):
        prepare(plan(tmp_path, "p01"))
