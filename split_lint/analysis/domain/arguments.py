"""The evaluated arguments of a call."""

from __future__ import annotations

from typing import NamedTuple

from split_lint.analysis.domain.values import Value


class Arguments(NamedTuple):
    positional: list[Value]
    keywords: dict[str, Value]
    # `*args` or `**kwargs` of unknown content may hold more.
    is_open: bool = False

    def get(self, position: int | None, *keywords: str) -> Value | None:
        if position is not None and position < len(self.positional):
            return self.positional[position]
        return next((self.keywords[name] for name in keywords if name in self.keywords), None)

    def after(self, first: Value) -> Arguments:
        return Arguments([first, *self.positional], self.keywords, self.is_open)
