"""Which modules the project's files import. Text chooses the files, and their nodes say."""

from __future__ import annotations

import re
from collections import defaultdict
from functools import cache, cached_property

from split_lint.semantics.names import API_MARKER
from split_lint.source.index.files import ProjectFiles

_IMPORT = re.compile(rb"import[\s\\]+([\w.]+(?:(?:[ \t]+as[ \t]+\w+)?[ \t]*,[\s\\]*[\w.]+)*)")
_FROM = re.compile(rb"from[\s\\.]+([\w.]+)[\s\\]+import[\s\\]*(\*?)")
_WORD = re.compile(rb"\w+")


class ImportedModules:
    def __init__(self, files: ProjectFiles) -> None:
        self._files = files
        self._imports_in = cache(self._read)
        self.has = cache(self._search)

    def _search(self, word: str, pattern: str) -> bool:
        """Whether an imported path that holds the word matches the pattern."""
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
        return [imported.path for imported in syntax.imports] if syntax else []
