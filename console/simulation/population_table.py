"""A user's own simulated participants, from a table with the true chance of each response."""

from pathlib import Path

import numpy as np

from console.basics.draws import Floats
from console.basics.errors import InputError
from console.files.numbers import number
from console.files.table import Row, read_table
from console.formats.steps import Vocabulary
from console.protocols.tasks import make_task
from console.session.settings import BaseProtocol
from console.simulation.simulator import Axes, simulator_for

MOST_CHANCES = 5_000_000
ROUNDING = 0.0015  # lets three chances of 0.333 through


def read_population(path: Path, protocol: BaseProtocol) -> dict[str, Floats]:
    """Each participant's chances, indexed [state, action, response]."""
    task, names = make_task(protocol, 0), simulator_for(protocol).axes()
    shape = names.shape
    columns = {
        "state": (Vocabulary("state", {state: state for state in task.states()}), names.states),
        "action": (Vocabulary("robot action", task.action_names), names.actions),
        "response": (Vocabulary("response", task.response_names), names.responses),
    }
    people: dict[str, Floats] = {}
    places: dict[tuple[str, int, int], str] = {}  # the first row of each participant, state and action
    for row in read_table(path, ("participant", *(["state"] if task.states() else []), "action", "response", "p")):
        if not (who := row.cells["participant"]):
            raise InputError(f"{row.place}: participant is empty. Name one on every row.")
        state, action, response = (_index(row, column, *known) for column, known in columns.items())
        if not 0 <= (chance := number(row.place, "p", row.cells["p"])) <= 1:
            raise InputError(f"{row.place}: p is {row.cells['p']}. Write a chance from 0 to 1.")
        if who not in people:
            if (len(people) + 1) * np.prod(shape) > MOST_CHANCES:
                raise InputError(f"{row.place}: the table is over the limit of {MOST_CHANCES:,} chances. Split it.")
            people[who] = np.full(shape, np.nan)
        if not np.isnan(people[who][state, action, response]):
            cell = _cell(names, who, state, action)
            raise InputError(f"{row.place}: {cell} already has a row for {names.responses[response]}. Remove one.")
        people[who][state, action, response] = chance
        places.setdefault((who, state, action), row.place)
    if not people:
        raise InputError(f"{path} has no participants. Add a row for each action and response.")
    return {who: _complete(who, chances, names, places) for who, chances in people.items()}


def _index(row: Row, column: str, vocabulary: Vocabulary, ids: list[str]) -> int:
    cell = row.cells.get(column, "")
    if ids == [""] and cell.casefold() not in ("", "na", "n/a", "nan"):
        raise InputError(f"{row.place}: state is {cell!r}, but this task has no states. Leave it empty.")
    if (found := vocabulary(row.place, cell)) not in ids:
        raise InputError(f"{row.place}: {column} is missing. Write one of: {', '.join(ids[:12])}.")
    return ids.index(found)


def _cell(names: Axes, who: str, state: int, action: int) -> str:
    where = f", state {names.states[state]}" if names.states[state] else ""
    return f"participant {who}{where}, action {names.actions[action]}"


def _complete(who: str, given: Floats, names: Axes, places: dict[tuple[str, int, int], str]) -> Floats:
    """A response with no row has no chance, so long as the others sum to 1."""
    chances = np.nan_to_num(given)
    totals = chances.sum(-1)
    for state, action in np.argwhere(np.abs(totals - 1) > ROUNDING).tolist():
        cell = _cell(names, who, state, action)
        if (place := places.get((who, state, action))) is None:
            first = next(place for (other, _, _), place in places.items() if other == who)
            raise InputError(f"{first}: {who} starts here, but there is no row for {cell}. Add one for each response.")
        absent = [names.responses[r] for r in np.flatnonzero(np.isnan(given[state, action]))]
        fix = f"Add a row for {' or '.join(absent[:4])}." if absent and totals[state, action] < 1 else "Mend them."
        raise InputError(f"{place}: the chances for {cell} sum to {totals[state, action]:g}, not 1. {fix}")
    whole: Floats = chances / totals[..., None]
    return whole
