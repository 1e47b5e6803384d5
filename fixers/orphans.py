"""Finding the imports that rewrites leave unused."""

from __future__ import annotations

import ast
import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import islice

from split_lint.finding import Rewrite
from split_lint.fixers.import_blocks import Block, import_alone_on, line_of
from split_lint.source.document import Document
from split_lint.source.index.questions import Questions
from split_lint.source.lexing import comments
from split_lint.source.nodes import Definition, ImportNode, blocks_of, bound_name, text_of
from split_lint.source.project import Project
from split_lint.source.syntax import Found


class Orphans:
    def __init__(self, document: Document, project: Project, questions: Questions) -> None:
        self._questions = questions
        self._document, self._project = document, project
        self._is_removable: dict[tuple[str, ast.AST], bool] = {}
        self._first_users: dict[tuple[str, ast.AST, int], list[int]] = {}

    def find(self, rewrites: Sequence[Rewrite], kept: set[str]) -> Iterator[tuple[str, Found]]:
        """Each name that only these rewrites used, with the import that binds it."""
        starts: defaultdict[str, set[int]] = defaultdict(set)
        for rewrite in rewrites:
            for name in {*rewrite.releases} - kept:
                starts[name].add(rewrite.edit.start)
        for name, released in starts.items():
            for binder in self._binders(name):
                users = self._users(name, binder, len(released) + 1)
                if users and released.issuperset(users) and self._is_alone(binder.node):
                    yield name, binder

    def _binders(self, name: str) -> Iterator[Found]:
        for found in self._document.syntax.statements(ast.Import, ast.ImportFrom):
            if isinstance(found.node, ImportNode) and name in map(bound_name, found.node.names):
                yield found

    def _is_alone(self, statement: ast.AST) -> bool:
        assert isinstance(statement, ast.stmt)
        return import_alone_on(line_of(self._document, statement)) is not None

    def _users(self, name: str, binder: Found, most: int) -> list[int]:
        """Where the name is first used, in the function or module in which it is imported."""
        key, syntax = (name, binder.node, most), self._document.syntax
        if key not in self._first_users:
            owner = next(n for n in binder.around() if isinstance(n, Definition | ast.Module))
            starts = (
                syntax.span(found.node)[0]
                for found in syntax.mentions(name)
                if type(found.node) is ast.Name and owner in found.around()
            )
            self._first_users[key] = list(islice(starts, most))
        return self._first_users[key]

    def is_removable(self, name: str, binder: Found) -> bool:
        """A conditional import may be there to test for the library, and a comment must stay."""
        if (name, binder.node) not in self._is_removable:
            assert isinstance(binder.node, ast.stmt)
            line = line_of(self._document, binder.node)
            entry = next(
                e for e in self.block_of(binder).entries if e.text == line.indent + line.text
            )
            self._is_removable[name, binder.node] = (
                isinstance(binder.above, Definition | ast.Module)
                and "#" not in entry.text + entry.comments
                and not self._is_used_in_text(name)
                and not self._is_exported(name, binder)
            )
        return self._is_removable[name, binder.node]

    def _is_used_in_text(self, name: str) -> bool:
        """Whether a magic, a type comment, a doctest or a string may use the imported name."""
        syntax, word = self._document.syntax, re.compile(rf"(?<![\w.]){name}\b")
        strings = [text_of(found.node) or "" for found in syntax.nodes_on(syntax.rows_with(name))]
        notes = comments(self._document.code)
        texts = [self._document.magics, *(note for note in notes if note.startswith("# type:"))]
        texts += re.findall(r"(?:>>>|\.\.\.) .*", "\n".join([*strings, *notes]))
        texts += (text for text in strings if "\n" not in text and _looks_like_code(text, name))
        return any(map(word.search, texts))

    def _is_exported(self, name: str, binder: Found) -> bool:
        assert isinstance(binder.node, ImportNode)
        if any(alias.name == alias.asname == name for alias in binder.node.names):
            return True
        return type(binder.above) is ast.Module and self._questions.is_imported_elsewhere(name)

    def block_of(self, binder: Found) -> Block:
        """The run of imports that this one stands in."""
        document, above = self._document, binder.above
        assert above is not None and isinstance(binder.node, ast.stmt)
        siblings = next(block for block in blocks_of(above) if binder.node in block)
        body = [node for node in siblings if isinstance(node, ast.stmt)]
        start = line_of(document, binder.node).start

        def is_member(statement: ast.stmt) -> bool:
            line = line_of(document, statement)
            return document.same_section(line.start, start) and import_alone_on(line) is not None

        first = body.index(binder.node)
        while first and is_member(body[first - 1]):
            first -= 1
        head = line_of(document, body[first])
        block = Block(document, self._project, head.start, head.start, head.indent)
        for statement in body[first:]:
            if not is_member(statement):
                break
            block.take(line_of(document, statement))
        return block


def _looks_like_code(string: str, name: str) -> bool:
    """An annotation, an entry of `__all__`, or text for `eval`."""
    return string == name or re.search(rf"\b{name}(?:\.\w|[(\[\]])", string) is not None
