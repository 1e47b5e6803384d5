"""What a file changes by reflection, where no flow of values shows it. Read from its whole text."""

from __future__ import annotations

import re
from functools import lru_cache

# Each pattern starts with a literal, because `re` skips quickly only to one.
_GLOBALS = (
    *(rf"{n}\(\)(?:\[.*\] *=(?!=)|\.update|\.setdefault)" for n in ("globals", "locals", "vars")),
    r"setattr\(\s*sys\.modules",
    r"(?m)sys\.modules\[__name__\](?:\.|$)",
)
_PATCHED = re.compile(r"patch(?:\.object|\.setattr)?\(([^()]*)")
_LAYER_CHANGES = (
    *(rf"\.{name} *=(?!=)" for name in (r"weight(?:\.data)?", "kernel", "forward")),
    r"\.register_forward_\w*hook",
)


class Rewiring:
    def __init__(self, code: str) -> None:
        # Any name of the module may be bound through a string.
        self.has_unseen_globals = any(re.search(pattern, code) for pattern in _GLOBALS)
        # The names and attributes that a test's `patch` replaces.
        self.patched = {
            name for call in _PATCHED.findall(code) for name in re.findall(r"(\w+)['\"]", call)
        }
        # The names of layers that get other weights, another `forward` or a hook.
        self.altered_layers = {
            name
            for pattern in _LAYER_CHANGES
            for match in re.finditer(pattern, code)
            for name in re.findall(r"\b\w+$", code[max(match.start() - 80, 0) : match.start()])
        }
        for name in tuple(self.altered_layers):
            self.altered_layers.update(re.findall(rf"{name} = (?:\w+\.)*(\w++)(?![.(\[])", code))


# An imported file is read once for each definition.
rewiring_of = lru_cache(maxsize=16)(Rewiring)
