"""Runs of import statements, found without parsing the whole file, and edited in ruff's order."""

from __future__ import annotations

import ast
import os
import re
import sys
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import lru_cache
from itertools import chain, pairwise
from typing import NamedTuple

from split_lint.finding import Edit, Import
from split_lint.source.document import Document
from split_lint.source.lexing import STRING_OR_COMMENT, open_line_starts
from split_lint.source.parsing import parse_with_ast
from split_lint.source.project import Project

_BLANK_LINES = re.compile(r"(?:[ \t]*(?:\r\n|\r|\n))*")
_IMPORT = re.compile(r"(?:import|from)\b")


class Line(NamedTuple):
    """A logical line that holds code. `text` has no indent, and ends with its line end."""

    start: int
    end: int
    indent: str
    text: str


def logical_lines(code: str) -> Iterator[Line]:
    starts = open_line_starts(code)
    start = next(starts)
    for end in chain(starts, [len(code)]):
        text = code[start:end].lstrip(" \t\f")
        if text[:1] not in ("", "#", "\r", "\n"):
            yield Line(start, end, code[start : end - len(text)], text)
        start = end


def parse_import(line: Line) -> ast.Import | ast.ImportFrom | None:
    """The import statement, where the line is nothing else."""
    return _parse_import(line.text) if _IMPORT.match(line.text) else None


@lru_cache(maxsize=1024)
def _parse_import(text: str) -> ast.Import | ast.ImportFrom | None:
    tree = parse_with_ast(text)
    node = tree.body[0] if isinstance(tree, ast.Module) and len(tree.body) == 1 else None
    return node if isinstance(node, ast.Import | ast.ImportFrom) else None


def bound_name(node: ast.Import | ast.ImportFrom, alias: ast.alias) -> str:
    return alias.asname or (
        alias.name.partition(".")[0] if isinstance(node, ast.Import) else alias.name
    )


@dataclass(eq=False)
class Entry:
    node: ast.Import | ast.ImportFrom
    # The statement with its indent and line end, and the blank lines and comments above it.
    text: str
    gap: str = ""
    comments: str = ""

    @property
    def module(self) -> str:
        if isinstance(self.node, ast.Import):
            return self.node.names[0].name
        return "." * self.node.level + (self.node.module or "")


@dataclass(eq=False)
class Block:
    """Consecutive imports at one indent."""

    document: Document
    project: Project
    start: int
    end: int
    indent: str = ""
    entries: list[Entry] = field(default_factory=list)

    def take(self, line: Line, node: ast.Import | ast.ImportFrom) -> None:
        between = self.document.code[self.end : line.start]
        gap = _BLANK_LINES.match(between)
        assert gap is not None
        self.entries.append(Entry(node, line.indent + line.text, gap[0], between[gap.end() :]))
        self.end = line.end

    def first_import_of(self, package: str) -> Entry | None:
        return next((e for e in self.entries if e.module.partition(".")[0] == package), None)

    def edit(self, added: list[Import], removed: set[str]) -> Edit:
        """Add imports in their sorted places, and drop the ones that bind the `removed` names."""
        newline, code = self.document.newline, self.document.code
        entries = [kept for entry in self.entries if (kept := self._without(entry, removed))]
        for wanted in added:
            self._add(entries, wanted)
        old_neighbours = {(id(a.node), id(b.node)) for a, b in pairwise(self.entries)}
        text = ""
        for before, entry in pairwise([None, *entries]):
            assert entry is not None
            if before is None:
                gap = ""
            elif (id(before.node), id(entry.node)) in old_neighbours:
                gap = entry.gap
            else:
                is_apart = self._section(before) != self._section(entry) or entry.comments
                gap = newline if is_apart else ""
            text += (
                (newline if text and text[-1] not in "\r\n" else "")
                + gap
                + entry.comments
                + entry.text
            )
        end = self.end
        if not entries and (blank := _BLANK_LINES.match(code, end)):
            end = blank.end() if self.document.same_section(self.start, blank.end()) else end
        if (last := self.document.content_end(end)) != end and self.entries:
            end, text = last, text.rstrip("\r\n")
        old = code[self.start : end]
        head = os.path.commonprefix([old, text]).rfind("\n") + 1
        tail = len(os.path.commonprefix([old[head:][::-1], text[head:][::-1]]))
        return Edit(self.start + head, end - tail, text[head : len(text) - tail])

    def _without(self, entry: Entry, removed: set[str]) -> Entry | None:
        node = entry.node
        names = [alias for alias in node.names if bound_name(node, alias) not in removed]
        if len(names) == len(node.names):
            return entry
        return self._respelled(entry, names) if names else None

    def _respelled(self, entry: Entry, names: list[ast.alias]) -> Entry:
        newline = self.document.newline
        spelled = [f"{a.name} as {a.asname}" if a.asname else a.name for a in names]
        is_plain = isinstance(entry.node, ast.Import)
        head = self.indent + ("import " if is_plain else f"from {entry.module} import ")
        text = head + ", ".join(spelled)
        if not is_plain and (
            len(text) > self.project.line_length or re.search(r",\s*\)", entry.text)
        ):
            rows = "".join(f"{self.indent}    {name},{newline}" for name in spelled)
            text = f"{head}({newline}{rows}{self.indent})"
        return Entry(entry.node, text + newline, entry.gap, entry.comments)

    def _add(self, entries: list[Entry], wanted: Import) -> None:
        name = wanted.name or wanted.module
        alias = ast.alias(name, None if wanted.alias == name else wanted.alias)
        for index, entry in enumerate(entries):
            node = ast.parse(entry.text.lstrip()).body[0] if entry.module == wanted.module else None
            if (
                isinstance(node, ast.ImportFrom)
                and wanted.name
                and not alias.asname
                and is_plain_entry(entry, node)
            ):
                entries[index] = self._respelled(
                    entry, sorted([*node.names, alias], key=_member_order)
                )
                return
        node = ast.ImportFrom(wanted.module, [alias], 0) if wanted.name else ast.Import([alias])
        new = self._respelled(Entry(node, ""), [alias])
        earlier = [i for i, entry in enumerate(entries) if self._order(entry) <= self._order(new)]
        index = earlier[-1] + 1 if earlier else 0
        # In an unsorted block, what stands before the package's first import may set the path.
        sibling = self.first_import_of(wanted.module.partition(".")[0])
        entries.insert(max(index, entries.index(sibling) if sibling in entries else 0), new)

    def _section(self, entry: Entry) -> int:
        root = entry.module.partition(".")[0]
        if root in ("__future__", ""):
            return 0 if root else 4
        return 1 if root in sys.stdlib_module_names else 3 if self.project.owns(entry.module) else 2

    def _order(self, entry: Entry) -> tuple[object, ...]:
        is_from = isinstance(entry.node, ast.ImportFrom)
        return (
            self._section(entry),
            is_from,
            _natural(entry.module),
            _member_order(entry.node.names[0]),
        )


def is_plain_entry(entry: Entry, node: ast.Import | ast.ImportFrom) -> bool:
    """Whether the statement can be spelled afresh, and take more names, with nothing lost."""
    return not STRING_OR_COMMENT.search(entry.text) and not any(
        a.asname or a.name == "*" for a in node.names
    )


def _natural(name: str) -> list[str]:
    return [
        part.zfill(12) if part.isdigit() else part for part in re.findall(r"\d+|\D", name.lower())
    ]


def _member_order(alias: ast.alias) -> tuple[int, list[str]]:
    """Constants, then classes, then the rest."""
    name = alias.name
    return 0 if name.isupper() and len(name) > 1 else 1 if name[0].isupper() else 2, _natural(name)
