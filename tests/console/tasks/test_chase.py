"""The chase's rules, played key by key on a pretend clock."""

from functools import reduce

import pytest
from hypothesis import given
from hypothesis import strategies as st

from console.session import events as ev
from console.session import intents
from console.session.header import Lesson
from hardware import reports
from hardware.commands import Drive, Say, Stand
from hardware.meter import Leg
from tests.rigs.sessions import Operator, big_chase, edited

GO = "Ctrl+Enter"
LESSON = ("state", "action", "response", "learned")


def manual(**settings):
    return Operator(mode="manual", **settings).play(GO)


def test_nothing_is_sent_before_the_start():
    operator = Operator().play("3", "Enter", "G", 10)
    assert operator.sent == []
    assert "Ctrl+Enter arms it" in operator.of("ignored")[0].reason


def test_timed_steps_take_the_childs_state_at_their_close():
    operator = manual().play("3", 1, "N", 1, "G", 1, "2", 3, "1", 2.9, "N", 0.1)
    assert operator.table(*LESSON) == [("SN", "b", "G", True), ("BG", "s", "G", True), ("SG", "f", "N", True)]


def test_timed_steps_never_drift():
    operator = Operator(track__length_m=1000, track__forward_m=1000).play(GO, "G")
    for _ in range(100):  # the runner wakes a little late each time
        operator.now = round(operator.task.deadline(operator.session) + 0.004, 4)
        operator.play("F2")
    assert operator.table("onset", "duration") == [(3.0 * n, 3.0) for n in range(100)]


def test_unseen_is_not_no_progress():
    operator = manual().play("3", 3, "2", 1, "G", 2, "3", 1, "U", 2, "2", 1, "N", 2, "3", 3)
    assert operator.table(*LESSON) == [
        ("SN", "b", "", False),
        ("", "s", "G", False),
        ("SG", "b", "", False),
        ("", "s", "N", False),
        ("SN", "b", "N", True),
    ]


def test_a_key_belongs_to_the_step_in_which_it_was_pressed():
    operator = Operator().play(GO, "N", 3.04)
    operator.post(intents.Code("G"), t=2.99)
    first, second = operator.play(3).rows
    assert (first.response, second.state[1], operator.belief.counts[..., 0].sum()) == ("G", "G", 0)


@pytest.mark.parametrize(("ran", "counts"), [(1.49, False), (1.5, True)])
def test_an_override_ends_a_step_which_counts_if_half_of_it_ran(ran, counts):
    operator = manual().play("3", "G", ran, "3", "2", 3)
    assert operator.table("action", "duration", "learned") == [("b", ran, counts), ("s", 3, True)]


def test_the_log_keeps_the_proposal_what_was_done_and_who_chose():
    operator = Operator().play(GO, "G", 2)
    proposed = operator.of("proposal")[0].action
    other, key = ("s", "2") if proposed != "s" else ("b", "3")
    operator.play(key, 3)
    assert operator.table("proposed", "action", "chosen_by") == [
        (proposed, proposed, "learner"),
        (proposed, other, "wizard"),
    ]
    assert operator.belief.counts[:, operator.task.mdp.actions[other]].sum() == 1


def test_approve_mode_stands_until_enter_and_the_wait_is_no_step():
    operator = Operator(mode="approve").play(GO, "G", 20)
    assert (operator.sent, operator.rows, len(operator.of("waiting"))) == ([Stand()], [], 1)
    proposal = operator.session.task.proposal.action
    operator.play("Enter", 9, "2", 3)
    assert operator.table("onset", "action", "chosen_by") == [(20, proposal, "learner"), (29, "s", "wizard")]


def test_manual_mode_shows_a_proposal_but_only_an_action_key_moves():
    operator = manual().play("Enter", 5)
    assert operator.session.task.proposal
    assert operator.sent == [Stand()]


def test_key_pace():
    operator = manual(pace="key").play("3", 0.24, "N", 0.01, "G", "1", 5, "G", "3", 6.1, "N", "2", 1, "3", 1, "G")
    assert operator.table(*LESSON) == [
        ("SN", "b", "G", True),
        ("BG", "f", "G", True),
        ("FG", "b", "N", False),
        ("BN", "s", "", False),
        ("SN", "b", "G", True),
    ]
    assert [event.reason for event in operator.of("ignored")] == ["double tap"]


def test_in_key_pace_motion_still_ends_after_the_step_length():
    operator = manual(pace="key").play("3", 60)
    assert operator.sent[-2:] == [Drive(-100, 0, 3.0), Stand()]
    assert operator.session.task.track.at.along == pytest.approx((-0.3, -0.3))


@pytest.mark.parametrize("interruption", ["Esc", "P", intents.Fault("bump")])
def test_an_interrupted_step_is_not_learned_and_the_child_is_unknown_after(interruption):
    operator = manual().play("3", "G", 2.9, interruption, 5, "3", GO, "3", 1, "G", 2, "3", 3)
    assert operator.table(*LESSON) == [("SG", "b", "G", False), ("", "b", "G", False), ("BG", "b", "G", True)]


def test_a_code_during_a_pause_makes_the_next_step_known():
    operator = manual().play("3", 1, "P", 1, "G", 1, GO, "3", 3)
    assert operator.table(*LESSON)[1] == ("SG", "b", "G", True)


def test_a_note_is_stamped_when_opened_and_holds_the_robot():
    operator = Operator().play(GO, "G", 1, "/", 30, "3")
    assert (operator.sent[-1], len(operator.of("step_started"))) == (Stand(), 1)
    operator.play(intents.SaveNote("Looked at mum"), 3)
    assert operator.of("note")[0].opened == 1
    assert operator.table("response", "learned") == [("G", False), ("", False)]


def test_what_the_robot_never_acknowledged_is_not_learned():
    operator = manual().play("G")
    operator.answering = False
    operator.play("3", 3)
    operator.answering = True
    assert operator.play("2", 3).table(*LESSON) == [("SG", "b", "G", False), ("", "s", "G", False)]
    operator.conductor.hear(reports.Acknowledged(operator.of("step_started")[0].seq), operator.now)
    assert operator.table("learned") == [(True,), (True,)]


def test_corrections_of_the_last_or_any_earlier_code():
    operator = manual().play("3", 1, "G", 2, "3", 1, "N", 2, "3", 1, "G", 2)
    assert operator.play("Ctrl+N").table("response")[2] == ("N",)
    assert operator.play("Backspace").table("response", "learned")[2] == ("", False)
    operator.play("Ctrl+G", intents.Correct("N", operator.of("code")[0].seq))
    assert operator.table(*LESSON) == [("SN", "b", "N", True), ("BN", "b", "N", True), ("BN", "b", "G", True)]
    assert [event.code for event in operator.of("code")] == ["G", "N", "G"]


def test_observations_are_logged_and_correctable_but_never_learned():
    operator = manual().play("3", "G", 1, "Y", "Ctrl+L", 1, "Y", "Backspace", 1)
    assert [code.value for code in operator.session.observations] == ["smiling", None]
    assert operator.table("response", "learned") == [("G", True)]


def test_a_trial_ends_at_the_tracks_end_and_the_robot_stands_until_the_next():
    operator = manual(track__length_m=0.5).play("G", "3", 3, "3", 3, "F2", 20)
    assert operator.table("duration", "learned") == [(3, True), (2, True)]
    assert [(trial.outcome, trial.duration) for trial in operator.session.task.trials] == [("track end", 5)]
    assert not operator.session.armed
    operator.play(GO, 1, "R")
    assert [trial.outcome for trial in operator.session.task.trials] == ["track end", "goal"]
    assert operator.table("phase", "state")[-1] == ("trial 2", "")


def test_in_key_pace_the_last_step_of_a_trial_still_takes_its_code():
    operator = manual(pace="key", track__length_m=0.3).play("3", 3.5, "G", 9, GO, "3", 1, "G")
    assert operator.table(*LESSON) == [("SN", "b", "G", True), ("", "b", "G", False)]


def test_forward_ends_at_its_limit_and_is_then_unavailable_to_the_wizard_too():
    operator = manual().play("3", 3, "1", 1, "2", 0.1, "1", 3, "1", 3, "1")
    assert [row.duration for row in operator.rows if row.action == "f"] == [1, 3, 2]
    assert "0.6 m ahead" in operator.of("ignored")[0].reason


def test_too_close_stops_an_approach_and_the_robot_then_keeps_a_margin_behind_that_point():
    operator = manual().play("G", "1", 2, "T")
    assert (operator.sent[-1], operator.rows[0].learned) == (Stand(), False)
    operator.play("1", "3", 3, "1", "3", 2, "2", 0.1, "1", 3, "1")
    assert [row.duration for row in operator.rows if row.action == "f"] == [2, 2]
    assert [event.reason[:9] for event in operator.of("ignored")] == ["too close"] * 3


def spinning(tmp_path, **settings):
    spin = '[[actions]]\nid = "t"\nname = "Spin"\nkey = "4"\ndeg_s = 60\n\n[[responses]]'
    return manual(
        protocol=edited(tmp_path, "chase", "[[responses]]", spin, "BG = 3", "BG = 3\nTN = 0\nTG = 0"), **settings
    )


def test_after_half_a_turn_it_is_back_that_is_limited_and_a_spin_never_is(tmp_path):
    operator = spinning(tmp_path).play("4", 3, "3", 1, "T", "3", "4", 3, "4", 3, "1", 3)
    assert [(event.action, event.toward) for event in operator.of("step_started")] == [
        ("t", False),
        ("b", True),
        ("t", False),
        ("t", False),
        ("f", False),
    ]
    assert (operator.rows[1].duration, len(operator.of("ignored"))) == (1, 1)


def test_a_step_leaves_room_for_the_last_motion_until_the_robot_has_heard_of_its_end():
    operator = manual().play("1", 3, "1", 1, "2", 0.1)
    operator.conductor.emit([ev.Metered(t=operator.now, driven=(), to_come=(Leg(300, 0, 0, 0.4),))], operator.now)
    assert operator.play("1", 3).rows[-1].duration == pytest.approx(0.8)


def test_a_robot_that_can_overrun_its_last_command_stops_that_far_short_of_a_limit():
    operator = manual()
    operator.conductor.hear(reports.Linked("base", frozenset({"DRIVE"}), overrun_s=0.5), 0)
    assert operator.play("1", 3, "1", 3).table("duration") == [(3,), (2.5,)]


def test_the_track_ends_at_its_sides_too(tmp_path):
    operator = spinning(tmp_path, step_s=1.5, track__length_m=0.2).play("4", 1.5, "3", 1.5, "3", 1.5)
    assert [(trial.outcome, trial.duration) for trial in operator.session.task.trials] == [("track end", 3.5)]


def test_a_goal_retracted_after_the_next_trial_began_brings_the_old_limits_back():
    operator = manual().play("1", 3, "1", 1, "T", "R", GO, "1", 1, "Backspace")
    assert (operator.sent[-1], operator.rows[-1].duration) == (Stand(), 1)
    operator.play("1", "3", 3, "1", "3", 3, "1", 3)
    assert (len(operator.of("ignored")), operator.rows[-1].duration) == (2, 2)


def test_repositioning_ends_the_trial_with_no_goal_and_lifts_every_doubt():
    operator = manual().play("T", "R", "Backspace", "Ctrl+Home", GO, "1", 3, "T", "Ctrl+Home", GO, "1", 3)
    assert [trial.outcome for trial in operator.session.task.trials] == ["unfinished", "unfinished"]
    assert (operator.table("action", "duration"), operator.of("ignored")) == ([("f", 3), ("f", 3)], [])


def test_a_slipped_repositioning_is_retracted_as_a_goal_is_and_takes_no_code_with_it():
    operator = manual().play("N", "1", 3, "T", "Ctrl+Home", "Backspace", GO, "1")
    assert (operator.session.codes[0].value, operator.of("ignored")[0].reason[:9]) == ("N", "too close")


def test_a_goal_can_follow_the_tracks_end_until_the_next_trial_starts():
    def outcomes():
        return [(trial.outcome, trial.duration) for trial in operator.session.task.trials]

    operator = manual(track__length_m=0.3).play("3", 3.8, "R")
    assert outcomes() == [("goal", 3.8)]
    operator.play("Backspace")
    assert outcomes() == [("track end", 3)]
    operator.play(1, "R", "R", GO, "3", 3, GO, 1, "R")
    assert outcomes() == [("goal", 4.8), ("track end", 3), ("goal", 1)]


def test_ctrl_e_stops_and_asks_and_only_a_second_one_ends_the_session():
    operator = manual().play("3", "G", 1, "Ctrl+E", 5, "3")
    assert (operator.session.armed, operator.session.ended, len(operator.of("step_started"))) == (False, None, 1)
    operator.play(GO, "3", 1, "Ctrl+E", "Esc", "Ctrl+E", "N")
    assert (operator.session.ended, len(operator.of("step_started")), operator.of("trial_ended")) == (None, 2, [])
    assert operator.play("Ctrl+E").session.ended.reason == "ended by the operator"


def test_too_close_before_a_trial_holds_in_it_but_one_from_the_last_trial_does_not():
    operator = Operator(mode="manual").play("T", GO, "1", "2", "T", 1, "R", GO, "1", 1, "R", "T", GO, "1")
    assert ([row.action for row in operator.rows], len(operator.of("ignored"))) == (["s", "f"], 2)


def test_a_slipped_goal_is_retracted_and_the_forward_limit_stands():
    operator = manual().play("G", "1", 3, "1", 3, "R", "Backspace", GO, "1")
    assert (operator.session.task.trials[0].outcome, operator.session.codes[0].value) == ("unfinished", "G")
    assert "0.6 m ahead" in operator.of("ignored")[0].reason


def test_a_double_tap_is_ignored_while_the_robot_waits_too():
    operator = manual(pace="key").play("3", 1, "G", 0.09, "G", 1, "Ctrl+N")
    assert operator.table("response") == [("N",)]


def test_the_palette_speaks_in_a_chase_and_standing_does_not_cut_it_short():
    operator = manual().play("3", 1, "F6", "2", 3)
    assert operator.sent[-3:] == [Say("Well done!"), Drive(0, 0, 15), Stand()]
    operator.conductor.hear(reports.Linked("wheels", frozenset({"DRIVE"})), operator.now)
    assert operator.play("F6").of("ignored")[0].reason == "this robot does not support SAY"


def test_the_reminder_cuts_nothing_off():
    operator = Operator(minutes=0.1).play(50, GO, 9)
    assert [event.t for event in operator.of("reminder")] == [56]
    assert operator.session.task.running


def test_a_protocol_of_any_size_runs(tmp_path):
    operator = Operator(big_chase(tmp_path, 5, 4), learner__planner="q-learning").play(GO, "A", 3, "B", 6)
    assert (operator.belief.q.shape, operator.belief.counts.sum()) == ((20, 5), 3)


KEYS = [GO, GO, GO, "Esc", "P", "Enter", "1", "1", "2", "3", "3", "G", "G", "N", "U", "R", "T", "Y", "S", "/", "F5"]
KEYS += ["Backspace", "Ctrl+G", "Ctrl+N", "F2", "F3", "F4", intents.SaveNote("x"), intents.SaveNote("y")]
earlier = st.builds(intents.Correct, st.sampled_from(["G", "N", "U", None]), st.integers(1, 150))
scripts = st.lists(
    st.tuples(st.sampled_from(KEYS) | earlier, st.sampled_from([0.01, 0.3, 1.6, 3, 7])), min_size=30, max_size=90
)


@given(scripts, st.sampled_from(["timed", "key"]), st.integers(0, 99))
def test_whatever_is_pressed_the_limits_hold_and_the_model_is_that_of_the_export(script, pace, seed):
    operator = Operator(pace=pace, seed=seed, track__length_m=1.0).play(GO)
    task = operator.task
    for key, pause in script:
        held, sent = not operator.session.armed, len(operator.sent)
        operator.play(key, pause)
        if held and key != GO:
            assert not any(isinstance(command, Drive) for command in operator.sent[sent:])
        robot = task.trials.track_at(operator.session.task, operator.now).at
        assert robot.along[0] >= -1.001 or operator.of("correction")
        assert robot.ahead <= 0.601 or operator.of("correction")
    lessons = [Lesson(row.state, row.action, row.response) for row in operator.rows if row.learned]
    assert task.gather(lessons) == task.evidence(operator.session)
    assert reduce(task.fold, operator.events, task.begin(operator.session.header)) == operator.session
    # Corrections come out as if the right code had been keyed at the time.
    for row in operator.rows:
        standing = [code.value for code in operator.session.codes if code.t <= round(row.onset + row.duration, 4)]
        assert not row.learned or row.response == standing[-1]
