"""Which modules the project's files import. Text chooses the files, and their nodes say."""

from __future__ import annotations

import ast
import re
from collections import defaultdict
from collections.abc import Iterator
from functools import cache, cached_property

from split_lint.semantics.names import API_MARKER
from split_lint.source.index.files import ProjectFiles
from split_lint.source.nodes import imported_module

_IMPORT = re.compile(rb"import[\s\\]+([\w.]+(?:(?:[ \t]+as[ \t]+\w+)?[ \t]*,[\s\\]*[\w.]+)*)")
_FROM = re.compile(rb"from[\s\\.]+([\w.]+)[\s\\]+import[\s\\]*(\*?)")
_WORD = re.compile(rb"\w+")


class ImportedModules:
    def __init__(self, files: ProjectFiles) -> None:
        self._files = files
        self._imports_in = cache(self._read)
        self._any = cache(self._search)

    def has_library(self, package: str) -> bool:
        return self._any(package, rf"{package}\b")

    def has_package(self, name: str) -> bool:
        """Whether some file imports from inside a folder of this name."""
        return self._any(name, rf"(.*\.)?{name}\b")

    def has_star_from(self, stem: str) -> bool:
        return self._any(f"{stem}*", rf"(.*\.)?{stem}\.\*")

    def _search(self, word: str, pattern: str) -> bool:
        files = self._files_by_word.get(word.encode(), ())
        return any(re.match(pattern, path) for file in files for path in self._imports_in(file))

    @cached_property
    def _files_by_word(self) -> dict[bytes, list[str]]:
        """By each word in a module's path. Before a star import, it ends in `*`."""
        table = defaultdict(list)
        for path, text in self._files.texts():
            sources = _FROM.findall(text)
            spelled = b" ".join([*_IMPORT.findall(text), *(module for module, _ in sources)])
            starred = {module.rpartition(b".")[2] + star for module, star in sources if star}
            for word in () if API_MARKER.encode() in text else {*_WORD.findall(spelled), *starred}:
                table[word].append(path)
        return table

    def _read(self, file: str) -> list[str]:
        syntax = self._files.syntax_of(file)
        found = syntax.statements(ast.Import, ast.ImportFrom) if syntax else ()
        return [path for statement in found for path in _paths(statement.node)]


def _paths(node: ast.AST) -> Iterator[str]:
    if isinstance(node, ast.ImportFrom):
        yield from (f"{imported_module(node)}.{alias.name}" for alias in node.names)
    elif isinstance(node, ast.Import):
        yield from (alias.name for alias in node.names)
