"""Which classes share their objects, going by their names alone."""

from collections.abc import Iterable, Mapping


class Families:
    def __init__(self, classes: Iterable[tuple[str, Iterable[str]]]) -> None:
        """Each class comes with the names of its bases."""
        self._bases: dict[str, set[str]] = {}
        self._heirs: dict[str, set[str]] = {}
        self._relatives: dict[str, tuple[set[str], set[str]]] = {}
        for name, bases in classes:
            for base in bases:
                self._bases.setdefault(name, set()).add(base)
                self._heirs.setdefault(base, set()).add(name)

    def relatives(self, cls: str) -> tuple[set[str], set[str]]:
        """The class with its ancestors; and its subclasses with their other ancestors."""
        if cls not in self._relatives:
            ancestors = _reachable(self._bases, [cls])
            others = _reachable(self._bases, _reachable(self._heirs, [cls])) - ancestors
            self._relatives[cls] = ancestors, others
        return self._relatives[cls]


def _reachable(links: Mapping[str, set[str]], start: Iterable[str]) -> set[str]:
    found, stack = set[str](), list(start)
    while stack:
        if (name := stack.pop()) not in found:
            found.add(name)
            stack += links.get(name, ())
    return found
