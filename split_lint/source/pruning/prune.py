"""Pruning: drop the statements that cannot affect a split call, so that LibCST parses little.

It is only an optimisation, and knows names, never values. `docs/architecture.md` lists what it
keeps; whatever the evaluator learns from must be on that list.
"""

from __future__ import annotations

from typing import NamedTuple

from split_lint.source.pruning.file_index import FileIndex
from split_lint.source.pruning.needs import Needs
from split_lint.source.pruning.printer import Printer
from split_lint.source.pruning.starts import Starts


class Pruned(NamedTuple):
    lines: list[str]
    # For each line, its row in the original.
    rows: list[int]
    # The dotted names of the functions that hold a split call or a caller. Others need no run.
    active: frozenset[str]
    # The characters in the longest statement or header, less its indentation.
    longest: int


def prune(file: FileIndex, name: str | None = None, *, for_hazards: bool = False) -> Pruned:
    """Keep what the split calls need; or, given a name, what its definition needs."""
    needs, active = Needs(file, for_hazards), frozenset[str]()
    if name is None:
        active = Starts(file, needs).keep_all()
    else:
        needs.keep_export(name)
    printer = Printer(file.lines, needs.finish())
    printer.block(file.module.children)
    return Pruned(printer.lines, printer.rows, active, printer.longest)
