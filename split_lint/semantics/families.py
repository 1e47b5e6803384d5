"""Which classes share their objects, going by their names alone."""

from collections.abc import Iterable, Mapping


def relatives(bases: Mapping[str, set[str]], cls: str) -> tuple[set[str], set[str]]:
    """The class with its ancestors; and its subclasses with their other ancestors."""
    heirs: dict[str, set[str]] = {}
    for heir, parents in bases.items():
        for parent in parents:
            heirs.setdefault(parent, set()).add(heir)
    ancestors = _reachable(bases, [cls])
    return ancestors, _reachable(bases, _reachable(heirs, [cls])) - ancestors


def _reachable(links: Mapping[str, set[str]], start: Iterable[str]) -> set[str]:
    found, stack = set[str](), list(start)
    while stack:
        if (name := stack.pop()) not in found:
            found.add(name)
            stack += links.get(name, ())
    return found
