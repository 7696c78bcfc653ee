"""A lab's own learners, found through entry points. Listing them runs none of their code."""

from collections.abc import Callable, Iterator, Mapping
from importlib.metadata import EntryPoint

import numpy as np

from console.basics.draws import Floats
from console.basics.entry_points import installed
from console.basics.errors import InputError

LARGEST = 1e100


class PluginError(InputError):
    """A plug-in learner is missing, threw, or gave an answer that cannot be used."""


def title(entry: EntryPoint) -> str:
    return f"{entry.name} (plug-in)"


def note(entry: EntryPoint) -> str:
    summaries = entry.dist and entry.dist.metadata.get_all("Summary")
    return str(summaries[0]) if summaries else f"A plug-in, from {entry.module}."


class Catalogue(Mapping[str, str]):
    """Words for each of a task's learners, by name. A plug-in cannot take a built-in learner's name."""

    def __init__(self, task: str, built_in: Mapping[str, str], describe: Callable[[EntryPoint], str]) -> None:
        self._group, self._built_in, self._describe = f"{task}_learners", dict(built_in), describe

    def __getitem__(self, name: str) -> str:
        return self._built_in[name] if name in self._built_in else self._describe(installed(self._group)[name])

    def __iter__(self) -> Iterator[str]:
        yield from self._built_in
        yield from sorted(installed(self._group).keys() - self._built_in.keys())

    def __len__(self) -> int:
        return len(list(iter(self)))


class Plugin:
    def __init__(self, task: str, name: str) -> None:
        self._group, self._name = f"{task}_learners", name

    def ask(self, wanted: Mapping[str, tuple[int, ...]], *arguments: object) -> dict[str, Floats]:
        """Its answer, checked against the `wanted` shapes. The first of those it must give, and the rest it may."""
        if (entry := installed(self._group).get(self._name)) is None:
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
