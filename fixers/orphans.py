"""Finding the imports that rewrites leave unused."""

from __future__ import annotations

import os
import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cached_property

from split_lint.finding import Rewrite
from split_lint.fixers.import_blocks import Block, Line, bound_name, logical_lines, parse_import
from split_lint.source import modules
from split_lint.source.document import Document
from split_lint.source.lexing import STRING, STRING_OR_COMMENT
from split_lint.source.project import Project

DEFINITION = re.compile(r"(?:async\s+def|def|class)\b|@")


class Orphans:
    def __init__(self, document: Document, project: Project, path: str, root: str) -> None:
        self._path, self._root = path, root
        self._unseen: dict[str, bool] = {}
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

    def _is_used_unseen(self, name: str, line: Line) -> bool:
        """Whether a magic, a doctest, a string or another file may use the imported name."""
        code, word = self._document.code, re.compile(rf"(?<![\w.]){name}\b")
        texts = [self._document.magics, *re.findall(r"(?:>>>|\.\.\.|# type:) .*", code)]
        strings = (m[0] for m in STRING_OR_COMMENT.finditer(code) if m[0][0] != "#")
        texts += (text for text in strings if "\n" not in text and _looks_like_code(text, name))
        if any(map(word.search, texts)) or re.search(rf"\b{name} as {name}\b", line.text):
            return True
        if line.indent:
            return False
        if name not in self._unseen:
            self._unseen[name] = self._is_used_by_another_file(name)
        return self._unseen[name]

    def _is_used_by_another_file(self, name: str) -> bool:
        stem = os.path.basename(self._path).rpartition(".")[0]
        if stem == "__init__" or not stem.isidentifier():
            return stem == "__init__"
        module, word = stem.encode(), name.encode()
        imported = rb"\b%b import (?:\*|\([^)]*\b%b\b|[^\n]*\b%b\b)" % (module, word, word)
        for text in modules.other_sources(self._path, self._root):
            if module in text and word in text:
                aliases = b"|".join([module, *re.findall(rb"\b%b as (\w+)" % module, text)])
                if re.search(rb"%b|\b(?:%b)(?:\.|, *['\"])%b\b" % (imported, aliases, word), text):
                    return True
        return False

    def is_removable(self, name: str, line: Line) -> bool:
        """A conditional import may be there to test for the library, and a comment must stay."""
        header = next(self._headers(self._lines.index(line)), None)
        is_conditional = header is not None and not DEFINITION.match(self._lines[header].text)
        entry = next(
            e for e in self.block_at(line.start).entries if e.text == line.indent + line.text
        )
        is_commented = "#" in entry.text + entry.comments
        return not (is_conditional or is_commented or self._is_used_unseen(name, line))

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


def _looks_like_code(string: str, name: str) -> bool:
    """An annotation, an entry of `__all__`, or text for `eval`."""
    return (
        string.strip("'\"") == name or re.search(rf"\b{name}(?:\.\w|[(\[\]])", string) is not None
    )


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
        elif text[0] != "#" and line.text[: match.start()].lower().endswith(("f", "fr", "t")):
            yield from (offset + match.start() + inner.start() for inner in re.finditer(word, text))
