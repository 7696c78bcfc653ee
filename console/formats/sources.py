"""The sessions behind an export: one log as it stands, or those of a study that count."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

from console.log.reader import Log, read_log
from console.study.folder import Study
from console.study.visits import Visit, all_visits, opened


@dataclass
class Sources:
    """Iterating yields each session, and meanwhile gathers what the user must be told."""

    path: Path
    blind: bool = False  # for a second coder: without the first one's codes or the robot's choices
    notices: list[str] = field(default_factory=list)
    whole: bool = True  # false if damage kept something out
    sessions: list[str] = field(default_factory=list)

    @property
    def is_study(self) -> bool:
        return self.path.is_dir()

    def __iter__(self) -> Iterator[tuple[Visit, Log]]:
        for visit, log in self._of_study() if self.is_study else [self._alone()]:
            self.notices += log.notices()
            self.whole = self.whole and not log.damage
            self.sessions.append(log.path.stem)
            yield visit, log

    def wrote(self, *files: Path) -> None:
        """Tell the study, so that a withdrawal can remove these files too."""
        if study := Study(self.path) if self.is_study else Study.around(self.path):
            study.note_derived(files, self.sessions)

    def _alone(self) -> tuple[Visit, Log]:
        log = read_log(self.path)
        study, participant = Study.around(self.path), log.header.participant
        if study:
            records = study.records()
            participant = records.moved.get(self.path.stem, participant)
            if self.path.stem in records.exclusions:
                self.notices.append(f"{self.path}: exported whole. Export the study to leave out what it excludes.")
        return Visit(self.path, participant, log.header, "ended", number=log.header.visit), log

    def _of_study(self) -> Iterator[tuple[Visit, Log]]:
        study = Study.existing(self.path)
        for visit, log in opened(all_visits(study, study.records())):
            if log:
                self.notices += [f"{visit.path}: its excluded spans are left out."] if visit.spans else []
                yield visit, log
            else:
                self.notices.append(f"{visit.path} is left out: {visit.left_out}.")
