"""The questions that a fix asks about the rest of the project.

Each answer is kept with its question, so that the cache can tell whether it still holds.
"""

from __future__ import annotations

from functools import cache

from split_lint.source.index import cycles, importers, overrides
from split_lint.source.index.files import ProjectFiles, top_folder

# A topic that `Index.answer` knows, and its arguments.
Question = tuple[str, ...]


class Index:
    def __init__(self, top: str) -> None:
        self.files = ProjectFiles(top)
        self.importers = importers.Importers(self.files)
        self.overrides = overrides.Overrides(self.files)
        self.cycles = cycles.Cycles()

    def answer(self, question: Question, path: str, root: str) -> bool:
        match question:
            case ("imported", name):
                return self.importers.has_user(path, name)
            case ("overridden", cls, member, kind):
                return self.overrides.has_other(path, cls, member, kind)
            case ("loaded", module):
                return self.cycles.loads(module, path, root)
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
    """Those of one file."""

    def __init__(self, path: str, root: str) -> None:
        self._path, self._root = path, root
        self.answers: dict[Question, bool] = {}

    def ask(self, topic: str, *arguments: str) -> bool:
        if (question := (topic, *arguments)) not in self.answers:
            index = index_for(self._path, self._root)
            self.answers[question] = index.answer(question, self._path, self._root)
        return self.answers[question]

    def is_imported_elsewhere(self, name: str) -> bool:
        """Whether another file takes this name from this one."""
        return self.ask("imported", name)

    def is_set_otherwise(self, cls: str, member: str, kind: str) -> bool:
        """Whether another file may give a class's attribute, or method, another kind of value."""
        return self.ask("overridden", cls, member, kind)

    def is_loaded_by(self, module: str) -> bool:
        """Whether importing the module runs this file."""
        return self.ask("loaded", module)
