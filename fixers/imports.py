"""Naming the imports that rewrites need, and putting them in their place."""

from __future__ import annotations

import ast
import os
import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import count

from split_lint.finding import Edit, Import, Rewrite
from split_lint.fixers.import_blocks import Block, Line, bound_name, logical_lines, parse_import
from split_lint.fixers.orphans import DEFINITION, Orphans
from split_lint.fixers.surroundings import Surroundings
from split_lint.semantics.function import short_module
from split_lint.settings import DEFAULT_API_MODULE, Settings
from split_lint.source.document import Document
from split_lint.source.lexing import STRING, STRING_OR_COMMENT
from split_lint.source.project import project_of

# What may stand between imports without making the later ones late.
_PREAMBLE = re.compile(
    r"(?:if|elif|else|try|except|finally|with)\b|__\w+__\s*[:=]|sys\.path\b|os\.environ\b|0#|\.\.\.#"
)
_CLAUSE = re.compile(r"(?:elif|else|except|finally)\b")
_SETS_PATH = re.compile(
    r"\bpath\.(?:append|extend|insert)\(|\bsys\.path\b[^\n=]*=(?!=)|\baddsitedir\(|\bos\.chdir\("
)
_DOCSTRING = re.compile(rf"[rRuU]?(?:{STRING})\s*(?:#.*)?", re.DOTALL)
_MODULE_NAMES = {"keras.ops": Import("keras", "ops", "ops")}


class Imports:
    """One document's imports. New ones go before the offset `needed_before`."""

    def __init__(
        self, document: Document, path: str, settings: Settings, needed_before: int
    ) -> None:
        self.document = document
        self._project = project_of(os.path.dirname(path), settings.root)
        self.surroundings = Surroundings(document, path, settings.root)
        # The package of a copied API, which may be found only once the path has been set.
        self._package = settings.api.partition(".")[0] if settings.api != DEFAULT_API_MODULE else ""
        self._bindings: dict[tuple[str, str | None], Import] = {}
        self._present: set[Import] = set()
        self._needed_before = needed_before
        self._edits: dict[tuple[object, ...], list[Edit] | None] = {}
        self._orphans = Orphans(document, self._project, path, settings.root)

    @cached_property
    def _path_is_set_at(self) -> int:
        """Where the first statement starts that follows all changes of the path; 0 for none."""
        code = self.document.code
        if not self._package or not _SETS_PATH.search(code):
            return 0
        lines = list(logical_lines(code))
        last = max((line.start for line in lines if _SETS_PATH.search(line.text)), default=None)
        if last is None:
            return 0
        later = (line for line in lines if line.start > last and not line.indent)
        return next((line.start for line in later if not _CLAUSE.match(line.text)), len(code))

    @cached_property
    def may_come_too_early(self) -> bool:
        """Whether the path is still being set after the last place where an import can go."""
        return self._path_is_set_at > self._needed_before and not self._package_block

    @cached_property
    def _preamble(self) -> tuple[list[Block], Line | None, Line | None]:
        """The blocks of imports at the top, the docstring, and the first other line."""
        blocks: list[Block] = []
        docstring = first = previous = None
        path_set_at = self._path_is_set_at if self._path_is_set_at <= self._needed_before else 0
        for line in logical_lines(self.document.code):
            if line.indent and line.end <= self._needed_before:
                previous = line
                continue
            node = parse_import(line) if line.end <= self._needed_before else None
            if node is not None:
                if not (
                    blocks
                    and previous
                    and previous.end == blocks[-1].end
                    and self.document.same_section(previous.start, line.start)
                ):
                    blocks.append(Block(self.document, self._project, line.start, line.start))
                blocks[-1].take(line, node)
            elif (previous is None and _DOCSTRING.fullmatch(line.text)) or line.text.startswith(
                "from __future__"
            ):
                docstring = line
            elif line.start >= path_set_at:
                first = first or (None if line.text.startswith(("0#", "...#")) else line)
                if line.end > self._needed_before or not _PREAMBLE.match(line.text):
                    break
            previous = line
        return blocks, docstring, first

    def binding(self, module: str, name: str | None, preferred: str | None = None) -> Import:
        """How the file imports a name, or how it can without a clash."""
        if (module, name) not in self._bindings:
            found = next(
                (i for i in self._imported(module, name) if self._is_only_binding(i.alias)), None
            )
            self._present |= {found} if found else set()
            preferred = preferred or name or module
            aliases = (
                preferred + "_" * n
                if "." not in preferred or not n
                else preferred.replace(".", "_") + "_" * n
                for n in count()
            )
            self._bindings[module, name] = found or Import(
                module, name, next(filter(self._is_free, aliases))
            )
        return self._bindings[module, name]

    def module(self, module: str) -> tuple[str, Import]:
        """The text that names a module, and the import that it takes."""
        if module in _MODULE_NAMES:
            parent, name, _ = _MODULE_NAMES[module]
            if not any(self._imported(parent, name)) and any(self._imported(parent, None)):
                return f"{(whole := self.binding(parent, None)).alias}.{name}", whole
            return (part := self.binding(parent, name)).alias, part
        parent, _, name = module.rpartition(".")
        if any(self._imported(parent, name)):
            return (part := self.binding(parent, name)).alias, part
        alias = (
            short_module(module) if "." not in short_module(module) else module.replace(".", "_")
        )
        return (whole := self.binding(module, None, alias)).alias, whole

    def member(self, module: str, name: str) -> tuple[str, Import]:
        """The text that names a module's function, and the import that it takes."""
        if any(self._imported(module, name)):
            return (own := self.binding(module, name)).alias, own
        return f"{(whole := self.binding(module, None)).alias}.{name}", whole

    def _imported(self, module: str, name: str | None) -> Iterator[Import]:
        for entry in (entry for block in self._preamble[0] for entry in block.entries):
            is_from = isinstance(entry.node, ast.ImportFrom)
            for alias in entry.node.names:
                source = (entry.module, alias.name) if is_from else (alias.name, None)
                if source == (module, name) and (is_from or alias.asname or "." not in module):
                    yield Import(module, name, bound_name(entry.node, alias))

    @cached_property
    def _bare_code(self) -> str:
        """The code without its comments and plain strings."""
        return STRING_OR_COMMENT.sub(
            lambda m: m[0] if "{" in m[0] and m[0][0] != "#" else "", self.document.code
        )

    @cached_property
    def usual_quote(self) -> str:
        """The one that most of the file's short strings have."""
        strings = STRING_OR_COMMENT.findall(self.document.code) if "'" in self.document.code else []
        quotes = [text[0] for text in strings if text[:3] not in ('"""', "'''")]
        return "'" if quotes.count("'") > quotes.count('"') else '"'

    def _is_free(self, name: str) -> bool:
        return name not in self.document.code or not re.search(
            rf"(?<![\w.]){name}\b", self._bare_code
        )

    def _is_only_binding(self, name: str) -> bool:
        """Whether every mention but the import is a call or an attribute of it."""
        mentions = re.findall(
            rf"(def |class |xp=|import )?(?<![\w.]){name}\b([.(]?)", self._bare_code
        )
        others = [before for before, after in mentions if before != "xp=" and (before or not after)]
        return len(others) <= 1

    def edits(self, rewrites: Sequence[Rewrite]) -> list[Edit] | None:
        """The edits to imports that go with these rewrites. None where one would be orphaned."""
        added = sorted({i for r in rewrites for i in r.imports} - self._present, key=str)
        still_used = {i.alias for r in rewrites for i in r.imports}
        removed: defaultdict[int, set[str]] = defaultdict(set)
        for name, line in self._orphans.find(rewrites, still_used):
            if not self._orphans.is_removable(name, line):
                return None
            removed[line.start].add(name)
        key = (*added, *sorted((start, *sorted(names)) for start, names in removed.items()))
        if key not in self._edits:
            self._edits[key] = self._build_edits(added, removed)
        return self._edits[key]

    def _build_edits(self, added: list[Import], removed: dict[int, set[str]]) -> list[Edit]:
        home = self._home_block() if added else None
        changes: dict[int, tuple[Block, set[str]]] = {home.start: (home, set())} if home else {}
        for start, names in removed.items():
            block = (
                home if home and home.start <= start < home.end else self._orphans.block_at(start)
            )
            changes.setdefault(block.start, (block, set()))[1].update(names)
        edits = [
            block.edit(added if block is home else [], names) for block, names in changes.values()
        ]
        return [*edits, self._new_block(added)] if added and not home else edits

    def _home_block(self) -> Block | None:
        blocks, docstring, _ = self._preamble
        blocks = [block for block in blocks if not docstring or block.start > docstring.start]
        path_set_at = 0 if self.may_come_too_early else self._path_is_set_at
        later = (block for block in blocks if block.start >= path_set_at)
        return self._package_block or next(later, None)

    @cached_property
    def _package_block(self) -> Block | None:
        """The first block that imports the API's package, and so shows that it can be found."""
        blocks = self._preamble[0] if self._package else []
        return next((block for block in blocks if block.first_import_of(self._package)), None)

    def _new_block(self, added: list[Import]) -> Edit:
        _, docstring, first = self._preamble
        assert first is not None
        code, newline = self.document.code, self.document.newline
        start, row = first.start, self.document.row_of(first.start) - 1
        lines = self.document.lines
        while (
            row
            and lines[row - 1].startswith("#")
            and self.document.same_section(self.document.line_starts[row - 1], start)
        ):
            row -= 1
        # Comments at the very top are the file's own: a shebang, an encoding, a licence.
        start = self.document.line_starts[row] if row else start
        text = Block(self.document, self._project, start, start).edit(added, set()).text
        gap_start = len(code[:start].rstrip("\r\n"))
        is_adjacent = docstring and self.document.same_section(docstring.start, start)
        if docstring and is_adjacent and gap_start < docstring.end:
            return Edit(
                docstring.end,
                start,
                newline + text + newline * (2 if DEFINITION.match(first.text) else 1),
            )
        return Edit(start, start, text + newline * (2 if DEFINITION.match(first.text) else 1))
