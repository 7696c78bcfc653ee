import errno
import json

import pytest

from console import events as ev
from console.errors import InputError
from console.log.reader import read_log
from console.log.writer import create_log
from tests.rigs.sessions import Operator


@pytest.fixture
def played():
    return Operator().play("Ctrl+Enter", "G", 4, "N", 4, "S", "G", 4, "Ctrl+E")


def test_a_log_is_plain_json_lines_and_folds_back_to_the_session(played, tmp_path):
    path = played.save(tmp_path / "a.jsonl")
    header, *events = map(json.loads, path.read_text().splitlines())
    assert (header["version"], header["seed"], header["protocol"]["rewards"]["BG"]) == (1, 1, 3)
    assert [event["seq"] for event in events] == list(range(1, len(events) + 1))
    log = read_log(path)
    assert (log.fold()[1], log.notices()) == (played.session, [])


def test_a_torn_last_line_is_dropped_with_a_notice(played, tmp_path):
    path = played.save(tmp_path / "a.jsonl")
    path.write_bytes(path.read_bytes()[:-9])
    log = read_log(path)
    assert (log.events, log.damage) == (played.events[:-1], [])
    assert "cut off" in log.notices()[0]


@pytest.mark.parametrize(
    ("spoil", "says"),
    [
        (lambda line: b"\0\0garbage\n", "is damaged"),
        (lambda line: line.replace(b'"N"', b'"G"'), "altered"),
        (lambda line: b"", "follows a gap"),
    ],
)
def test_damage_is_named_by_line_and_what_hung_on_it_is_not_learned(played, tmp_path, spoil, says):
    path = played.save(tmp_path / "a.jsonl")
    lines = path.read_bytes().splitlines(keepends=True)
    seq = played.of("code")[1].seq
    lines[seq] = spoil(lines[seq])
    path.write_bytes(b"".join(lines))
    log = read_log(path)
    assert len(log.damage) == 1
    assert log.damage[0].line == seq + 1
    assert says in log.damage[0].problem
    task, session = log.fold()
    assert [(row.step, row.learned) for row in task.rows(session)] == [(1, True), (3, False), (4, True), (5, False)]


def test_a_log_whose_line_endings_were_changed_is_whole(played, tmp_path):
    path = played.save(tmp_path / "a.jsonl")
    path.write_bytes(b"\xef\xbb\xbf" + path.read_bytes().replace(b"\n", b"\r\n") + b"\r\n")
    assert (read_log(path).events, read_log(path).notices()) == (played.events, [])


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"", "is empty"),
        (b"step,action\n", "not a hridesk log"),
        (b'{"a": 1}\n', "not a hridesk log"),
        (b"[" * 100_000, "not a hridesk log"),
        (b'{"format":"hridesk-log","version":1,"prog', "line 1"),
        (b'{"format":"hridesk-log","version":99}\n', "format version 99"),
    ],
    ids=lambda value: repr(value)[:20],
)
def test_what_cannot_be_opened_says_why(tmp_path, content, message):
    (path := tmp_path / "a.jsonl").write_bytes(content)
    with pytest.raises(InputError, match=message):
        read_log(path)


def test_two_consoles_cannot_write_one_log(played, tmp_path):
    first = create_log(tmp_path / "a.jsonl", played.session.header)
    with pytest.raises(InputError, match="another console"):
        create_log(tmp_path / "a.jsonl", played.session.header)
    first.close()
    with pytest.raises(FileExistsError):
        create_log(tmp_path / "a.jsonl", played.session.header)


class FailingFile:
    """Writes a few bytes at a time, and fails its Nth write."""

    def __init__(self, file, fails_at):
        self.fileno, self._file, self._left = file.fileno, file, fails_at

    def write(self, data):
        self._left -= 1
        if self._left == 0:
            raise OSError(errno.ENOSPC, "No space left on device")
        return self._file.write(data[:40])


def test_whichever_write_fails_the_log_is_whole_once_the_disk_recovers(played, tmp_path):
    events = played.events[:6]
    for fails_at in range(1, 18):
        log = create_log(tmp_path / f"{fails_at}.jsonl", played.session.header)
        log._file = FailingFile(log._file, fails_at)
        saved = [log.append(event) or log.flush() for event in events]
        log.close()
        assert saved.count(False) == 1
        assert read_log(log.path).events == events


def test_a_log_that_was_deleted_while_open_is_rescued(played, tmp_path):
    log = create_log(tmp_path / "a.jsonl", played.session.header)
    log.path.unlink()
    log.append(event := ev.Armed(seq=1, t=1.0))
    log.close()
    assert read_log(log.rescued).events == [event]
