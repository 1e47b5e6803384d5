"""The questions that a fix asks about the rest of the project.

Each answer is kept with its question, so that the cache can tell whether it still holds.
"""

from __future__ import annotations

import os
from functools import cache

from split_lint.source.copies import serves, text_of_copy
from split_lint.source.index import cycles, importers, imports, overrides
from split_lint.source.index.files import ProjectFiles, top_folder

# A topic that `Index.answer` knows, and its arguments.
Question = tuple[str, ...]


class Index:
    def __init__(self, top: str) -> None:
        self.files = ProjectFiles(top)
        self.importers = importers.Importers(self.files)
        self.overrides = overrides.Overrides(self.files)
        self.cycles = cycles.Cycles()
        self.modules = imports.ImportedModules(self.files)

    def answer(self, question: Question, path: str, root: str) -> bool:
        match question:
            case ("imported", name):
                return self.importers.has_user(path, name)
            case ("overridden", cls, member, kind):
                return self.overrides.has_other(path, cls, member, kind)
            case ("loaded", module):
                return self.cycles.loads(module, path, root)
            case ("library", package):
                return self.modules.has_library(package)
            case ("package", name):
                return self.modules.has_package(name)
            case ("starred", stem):
                return self.modules.has_star_from(stem)
            case ("copy", module, library):
                ending = os.path.join(os.sep, *module.split(".")) + ".py"
                files = (file for file in self.files.paths if file.endswith(ending))
                return any(serves(text_of_copy(file), library) for file in files)
        raise ValueError(question)


@cache
def _index(top: str) -> Index:
    return Index(top)


def index_for(path: str, root: str) -> Index:
    return _index(top_folder(path, root))


def forget_index() -> None:
    """For a process that outlives edits."""
    _index.cache_clear()


class Questions:
    """Those of one file. Unless it `asks`, each gets the answer that allows a safe fix."""

    def __init__(self, path: str, root: str, asks: bool = True) -> None:
        self._path, self._root, self.asks = path, root, asks
        self.answers: dict[Question, bool] = {}

    def ask(self, topic: str, *arguments: str) -> bool:
        if not self.asks:
            return topic in ("copy", "package")
        if (question := (topic, *arguments)) not in self.answers:
            index = index_for(self._path, self._root)
            self.answers[question] = index.answer(question, self._path, self._root)
        return self.answers[question]

    def has_copy(self, module: str, library: str) -> bool:
        """Whether any folder of the project holds this module, written for this library."""
        return self.ask("copy", module, library)

    def uses_library(self, package: str) -> bool:
        return self.ask("library", package)

    def is_in_imported_folder(self) -> bool:
        """Whether another file imports this one's folder as a package, with no `__init__.py`."""
        name = os.path.basename(os.path.dirname(self._path))
        return name.isidentifier() and self.ask("package", name)

    def is_star_imported(self) -> bool:
        stem = os.path.basename(self._path.removesuffix(f"{os.sep}__init__.py")).removesuffix(".py")
        return stem.isidentifier() and self.ask("starred", stem)

    def is_imported_elsewhere(self, name: str) -> bool:
        """Whether another file takes this name from this one."""
        return self.ask("imported", name)

    def is_set_otherwise(self, cls: str, member: str, kind: str) -> bool:
        """Whether another file may give a class's attribute, or method, another kind of value."""
        return self.ask("overridden", cls, member, kind)

    def is_loaded_by(self, module: str) -> bool:
        """Whether importing the module runs this file."""
        return self.ask("loaded", module)
