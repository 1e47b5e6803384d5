"""Finding the calls of one file that are given the same list, and read it differently."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Sequence

from split_lint.analysis.call import SplitCall
from split_lint.analysis.domain.values import list_identity
from split_lint.semantics.symbolic import Symbol


def link_rivals(calls: Sequence[SplitCall]) -> None:
    """Each call that reads indices gets one that reads lengths as its `rival`."""
    by_list: defaultdict[Symbol, list[SplitCall]] = defaultdict(list)
    for call in calls:
        if call.kind != "int" and call.function.on_list and (symbol := list_identity(call.value)):
            by_list[symbol].append(call)
    for group in by_list.values():
        as_lengths = [call for call in group if _reads_list_as(call) == "lengths"][:8]
        for call in group if as_lengths else ():
            if _reads_list_as(call) == "indices":
                call.rival = next(
                    (other for other in as_lengths if _must_differ(call, other)), None
                )


def _reads_list_as(call: SplitCall) -> str | None:
    return call.function.on_list.meaning if call.function.on_list else None


def _must_differ(first: SplitCall, second: SplitCall) -> bool:
    """Both may be given an int, and read that alike."""
    readings = (first.function.on_int, second.function.on_int)
    meanings = {reading and reading.meaning for reading in readings}
    return "list" in (first.kind, second.kind) or len(meanings) > 1
