"""The evaluated arguments of a call."""

from __future__ import annotations

from collections.abc import Container
from typing import NamedTuple

from split_lint.analysis.domain.values import Value

# These never change a shape or an order.
HARMLESS_KEYWORDS = frozenset(
    {"copy", "device", "dtype", "inplace", "memory_format", "name", "non_blocking", "pin_memory"}
    | {"place", "requires_grad", "stop_gradient", "stream"}
)


class Arguments(NamedTuple):
    positional: list[Value]
    keywords: dict[str, Value]
    # `*args` or `**kwargs` of unknown content may hold more.
    is_open: bool = False

    @property
    def values(self) -> list[Value]:
        return [*self.positional, *self.keywords.values()]

    def get(self, position: int | None, *keywords: str) -> Value | None:
        if position is not None and position < len(self.positional):
            return self.positional[position]
        return next((self.keywords[name] for name in keywords if name in self.keywords), None)

    def fit(self, positional: int, keywords: Container[str]) -> bool:
        """Whether there is no argument but these, and those that never change a shape."""
        return (
            not self.is_open
            and len(self.positional) <= positional
            and all(name in keywords or name in HARMLESS_KEYWORDS for name in self.keywords)
        )

    def after(self, first: Value) -> Arguments:
        return Arguments([first, *self.positional], self.keywords, self.is_open)


NO_CALLER = Arguments([], {}, is_open=True)
