"""Running the parity test until one line is proved to be at fault, or the tries run out."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from split_lint.diagnosis.attempts import Attempt, attempts
from split_lint.diagnosis.pairs import Pair, pair_up, parting, same_numbers
from split_lint.diagnosis.trial import Call, ParityTest, Site, Trial
from split_lint.record.recuts import Recut

_UNSTEADY = (
    "the test gives other numbers on each run, so no rerun can prove anything; seed its weights "
    "and its input, and turn dropout off"
)


class Culprit(NamedTuple):
    attempt: Attempt
    # The test passes with the change.
    is_cured: bool


@dataclass
class Result:
    passed: bool = False
    culprit: Culprit | None = None
    # The port's last call that agrees with the original, and its first that does not.
    last_alike: Call | None = None
    first_apart: Call | None = None
    # What stood in the way, in words.
    obstacles: list[str] = field(default_factory=list)
    unread: dict[Site, str] = field(default_factory=dict)


class Search:
    def __init__(
        self, test: ParityTest, most_runs: int, announce: Callable[[Attempt], None]
    ) -> None:
        self._test, self._most_runs, self._announce = test, most_runs, announce
        self._first = test.run()
        self._pairs = pair_up(self._first)
        self._result = Result(self._first.passed, unread=self._first.unread)

    def result(self) -> Result:
        result, first = self._result, self._first
        if first.passed:
            return result
        result.obstacles += _obstacles(first)
        if not first.new or _is_half(first):
            return result
        result.culprit = self._cut_otherwise()
        apart = parting(first, self._pairs)
        if result.culprit is None and first.crash is None:
            result.culprit = self._cure(attempts(self._pairs, apart))
        if result.culprit is None and first.old:
            alike = (pair.new for pair in reversed(self._pairs[:apart]) if pair.old)
            result.last_alike = next(alike, None)
            result.first_apart = first.new[apart] if apart < len(first.new) else None
        return result

    def _cut_otherwise(self) -> Culprit | None:
        """The first call that was given the original's numbers, and cut other pieces."""
        tried: set[Site] = set()
        for index, pair in enumerate(self._pairs):
            if pair.relation != "other" or pair.new.site in tried:
                continue
            tried.add(pair.new.site)
            trial = self._try(attempt := Attempt(pair))
            if trial and trial.passed:
                return Culprit(attempt._replace(recut=trial.recut), is_cured=True)
            if trial and trial.recut and (cured := self._cure(_moved(pair, trial.recut))):
                return cured
            if not _is_harmless(self._pairs[index + 1 :], self._first, trial):
                return Culprit(attempt._replace(recut=trial.recut if trial else None), False)
        return None

    def _cure(self, changes: Sequence[Attempt]) -> Culprit | None:
        for done, attempt in enumerate(changes):
            trial = self._try(attempt)
            if trial is None:
                if _UNSTEADY not in self._result.obstacles:
                    left = len(changes) - done
                    self._result.obstacles.append(f"`--max-runs` left {left} more changes untried")
                break
            if trial.passed:
                return Culprit(attempt._replace(recut=attempt.recut or trial.recut), is_cured=True)
        return None

    def _try(self, attempt: Attempt) -> Trial | None:
        """None where no run is left, or a run would prove nothing."""
        first = self._first
        if self._test.runs >= self._most_runs or _UNSTEADY in self._result.obstacles:
            return None
        self._announce(attempt)
        trial = self._test.run(attempt.change, patience=10 * first.seconds + 60)
        # The change reaches neither the original, nor the port's first call.
        if not same_numbers(first.old, trial.old) or not same_numbers(first.new, trial.new[:1]):
            self._result.obstacles.append(_UNSTEADY)
            return None
        return trial


def _moved(pair: Pair, recut: Recut) -> list[Attempt]:
    """Where the lengths are right but in another order, the names are most likely too."""
    mine, wanted = pair.new.lengths, list(recut.lengths)
    if mine == wanted or sorted(mine) != sorted(wanted):
        return []
    by_length = (sorted(range(len(mine)), key=side.__getitem__) for side in (mine, wanted))
    return [Attempt(pair, [place for _, place in sorted(zip(*by_length, strict=True))], recut)]


def _is_harmless(later: Sequence[Pair], first: Trial, recut: Trial | None) -> bool:
    """A port may work in other pieces and join them again. The later numbers then show it."""
    floats = [pair for pair in later if "float" in pair.new.dtype and pair.relation != "other"]
    if recut is None or recut.recut is None or recut.crash:
        return bool(floats) and floats[-1].old is not None
    if sum(bool(p.old) for p in pair_up(recut)) > sum(bool(p.old) for p in pair_up(first)):
        return False
    return bool(floats) and (floats[-1].old is not None or same_numbers(first.new, recut.new[::-1]))


def _is_half(trial: Trial) -> bool:
    return any(
        sum(call.is_half for call in side) * 2 > len(side) for side in (trial.old, trial.new)
    )


def _obstacles(trial: Trial) -> list[str]:
    found = (
        [f"the test crashed, and did not compare anything: {trial.crash}"] if trial.crash else []
    )
    for side in sorted({"old", "new"} - trial.entered, reverse=True) if not trial.crash else ():
        found.append(f"the test ran no file of {side.upper()}; it must run both sides")
    if "new" in trial.entered and not (trial.new or trial.unread or trial.crash):
        found.append("NEW made no split call, so the fault is at none")
    if _is_half(trial):
        found.append("the test runs in half precision, whose noise hides a wrong cut; use float32")
    return found
