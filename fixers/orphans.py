"""Finding the imports that rewrites leave unused."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cached_property

from split_lint.finding import Rewrite
from split_lint.fixers.import_blocks import Block, Line, bound_name, logical_lines, parse_import
from split_lint.source.document import Document
from split_lint.source.lexing import STRING
from split_lint.source.project import Project

DEFINITION = re.compile(r"(?:async\s+def|def|class)\b|@")


class Orphans:
    def __init__(self, document: Document, project: Project) -> None:
        self._document, self._project = document, project
        self._binder_cache: dict[str, list[tuple[int, Line]]] = {}
        self._users: dict[tuple[str, int], list[int]] = {}

    @cached_property
    def _lines(self) -> list[Line]:
        return list(logical_lines(self._document.code))

    def find(self, rewrites: Sequence[Rewrite], still_used: set[str]) -> Iterator[tuple[str, Line]]:
        starts: defaultdict[str, set[int]] = defaultdict(set)
        for rewrite in rewrites:
            for name in {*rewrite.releases} - still_used:
                starts[name].add(rewrite.edit.start)
        for name, released in starts.items():
            if self._is_surely_used(name, released):
                continue
            for index, line in self._binders(name):
                users = self._users_of(name, index)
                if users and len(users) <= len(released) and released.issuperset(users):
                    yield name, line

    def _is_surely_used(self, name: str, released: set[int]) -> bool:
        """A quick answer for the usual file, which imports at the top and uses the name often."""
        if (name, -1) not in self._users:
            code = self._document.code
            is_local = any(
                re.search(rf"\b{name}\b", line)
                for line in re.findall(r"\n[ \t]+(?:import|from) .*", code)
            )
            users = (at for line in logical_lines(code) for at in _mentions(name, line))
            self._users[name, -1] = (
                [] if is_local else [at for at, _ in zip(users, range(4), strict=False)]
            )
        return not released.issuperset(self._users[name, -1])

    def _binders(self, name: str) -> list[tuple[int, Line]]:
        if name not in self._binder_cache:
            self._binder_cache[name] = [
                (index, line)
                for index, line in enumerate(self._lines)
                if name in line.text and (node := parse_import(line))
                if any(bound_name(node, alias) == name for alias in node.names)
            ]
        return self._binder_cache[name]

    def _users_of(self, name: str, binder: int) -> list[int]:
        """Where the name is used, in the function or module in which this line imports it."""
        if (name, binder) not in self._users:
            owner = next(
                (i for i in self._headers(binder) if DEFINITION.match(self._lines[i].text)), None
            )
            lines = self._lines
            if owner is not None:
                depth = len(lines[owner].indent)
                end = next(
                    (i for i in range(binder, len(lines)) if len(lines[i].indent) <= depth), None
                )
                lines = lines[owner + 1 : end]
            self._users[name, binder] = [at for line in lines for at in _mentions(name, line)]
        return self._users[name, binder]

    def _headers(self, index: int) -> Iterator[int]:
        """The lines that open the blocks around a line, innermost first."""
        depth = len(self._lines[index].indent)
        while depth and index:
            index -= 1
            if len(self._lines[index].indent) < depth:
                depth = len(self._lines[index].indent)
                yield index

    def is_removable(self, line: Line) -> bool:
        """A conditional import may be there to test for the library, and a comment must stay."""
        header = next(self._headers(self._lines.index(line)), None)
        is_conditional = header is not None and not DEFINITION.match(self._lines[header].text)
        entry = next(
            e for e in self.block_at(line.start).entries if e.text == line.indent + line.text
        )
        return not is_conditional and "#" not in entry.text + entry.comments

    def block_at(self, start: int) -> Block:
        lines = self._lines
        index = next(i for i, line in enumerate(lines) if line.start == start)

        def is_member(line: Line) -> bool:
            same = line.indent == lines[index].indent and self._document.same_section(
                line.start, start
            )
            return same and parse_import(line) is not None

        first = index
        while first and is_member(lines[first - 1]):
            first -= 1
        block = Block(
            self._document,
            self._project,
            lines[first].start,
            lines[first].start,
            lines[index].indent,
        )
        for line in lines[first:]:
            if not is_member(line) or (node := parse_import(line)) is None:
                break
            block.take(line, node)
        return block


def _mentions(name: str, line: Line) -> Iterator[int]:
    """The offsets at which a line, other than an import, may use a name."""
    if name not in line.text or (
        line.text.startswith(("import ", "from ")) and ";" not in line.text
    ):
        return
    offset = line.end - len(line.text)
    word = rf"(?<![\w.]){name}\b"
    for match in re.finditer(rf"{STRING}|#[^\r\n]*|{word}(?!=[^=])", line.text, re.DOTALL):
        text = match[0]
        if text == name:
            yield offset + match.start()
        elif text[0] != "#":
            # An f-string's field, a quoted annotation, or an entry of `__all__`.
            is_field = line.text[: match.start()].lower().endswith(("f", "fr", "t"))
            is_name = text[1:-1] == name and "__all__" in line.text
            if (
                is_field
                or is_name
                or (re.fullmatch(r"""['"][\w.\[\], |]+['"]""", text) and f"{name}." in text)
            ):
                yield from (
                    offset + match.start() + inner.start() for inner in re.finditer(word, text)
                )
