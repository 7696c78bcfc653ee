"""A lab's own learners, found through entry points. Listing them runs none of their code."""

from collections.abc import Callable, Iterator, Mapping
from functools import cache
from typing import TYPE_CHECKING

import numpy as np

from console.draws import Floats
from console.errors import InputError

if TYPE_CHECKING:
    from importlib.metadata import EntryPoint

LARGEST = 1e100


class PluginError(InputError):
    """A plug-in learner is missing, threw, or gave an answer that cannot be used."""


@cache
def installed(task: str) -> dict[str, "EntryPoint"]:
    from importlib.metadata import entry_points  # slow to import, and the built-in learners do without

    return {entry.name.lower(): entry for entry in entry_points(group=f"hridesk.{task}_learners")}


def title(entry: "EntryPoint") -> str:
    return f"{entry.name} (plug-in)"


def note(entry: "EntryPoint") -> str:
    summaries = entry.dist and entry.dist.metadata.get_all("Summary")
    return str(summaries[0]) if summaries else f"A plug-in, from {entry.module}."


class Catalogue(Mapping[str, str]):
    """Words for each of a task's learners, by name. A plug-in cannot take a built-in learner's name."""

    def __init__(self, task: str, built_in: Mapping[str, str], describe: Callable[["EntryPoint"], str]) -> None:
        self._task, self._built_in, self._describe = task, dict(built_in), describe

    def __getitem__(self, name: str) -> str:
        return self._built_in[name] if name in self._built_in else self._describe(installed(self._task)[name])

    def __iter__(self) -> Iterator[str]:
        yield from self._built_in
        yield from sorted(installed(self._task).keys() - self._built_in.keys())

    def __len__(self) -> int:
        return len(list(iter(self)))


class Plugin:
    def __init__(self, task: str, name: str) -> None:
        self._task, self._name = task, name

    def ask(self, wanted: Mapping[str, tuple[int, ...]], *arguments: object) -> dict[str, Floats]:
        """Its answer, checked against the `wanted` shapes. The first of those it must give, and the rest it may."""
        if (entry := installed(self._task).get(self._name)) is None:
            raise self.error("is not installed here", "Install the package that provides it.")
        try:
            answer = entry.load()(*arguments)
        except (Exception, SystemExit) as error:  # an exit would end the learner's thread without a word
            raise self.error(f"raised {error!r}") from error
        required = next(iter(wanted))
        if not isinstance(answer, dict) or required not in answer or answer.keys() - wanted.keys():
            raise self.error(f"must return a dict with {required}, and no key but {' and '.join(wanted)}")
        return {key: self._array(key, value, wanted[key]) for key, value in answer.items()}

    def stack(self, answers: list[dict[str, Floats]], batch: tuple[int, ...]) -> dict[str, Floats]:
        """One answer for each run of a batch, as arrays with the batch's leading axes."""
        if any(answer.keys() != answers[0].keys() for answer in answers):
            raise self.error("gave scores for some participants and not for others")
        return {
            key: np.reshape([answer[key] for answer in answers], (*batch, *first.shape))
            for key, first in answers[0].items()
        }

    def error(self, problem: str, fix: str = "Mend the plug-in, or choose another learner.") -> PluginError:
        return PluginError(f"The {self._name} learner {problem}. {fix}")

    def _array(self, key: str, value: object, shape: tuple[int, ...]) -> Floats:
        try:
            array = np.array(value, float)
        except (TypeError, ValueError, OverflowError) as error:
            raise self.error(f"gave {key} that are not an array of numbers") from error
        if array.shape != shape:
            raise self.error(f"gave {key} of shape {array.shape}, not {shape}")
        if not (np.abs(array) < LARGEST).all():
            raise self.error(f"gave {key} that are not all finite")
        return array
