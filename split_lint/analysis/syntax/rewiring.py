"""What a file changes by reflection, where no flow of values shows it. Read from its whole text."""

from __future__ import annotations

import re

_GLOBALS = re.compile(
    r"(?:globals|locals|vars)\(\)(?:\[.*\] *=(?!=)|\.update|\.setdefault)"
    r"|setattr\(\s*sys\.modules|sys\.modules\[__name__\](?:\.|$)",
    re.MULTILINE,
)
_PATCHED = re.compile(r"(?:patch|patch\.object|patch\.setattr)\(([^()]*)")
_LAYER_CHANGES = (r"\.(?:weight(?:\.data)?|kernel|forward) *=(?!=)", r"\.register_forward_\w*hook")


class Rewiring:
    def __init__(self, code: str) -> None:
        # Any name of the module may be bound through a string.
        self.has_unseen_globals = any(
            word in code for word in ("als()", "vars()", "sys.modules")
        ) and bool(_GLOBALS.search(code))
        # The names and attributes that a test's `patch` replaces.
        self.patched = {
            name for call in _PATCHED.findall(code) for name in re.findall(r"(\w+)['\"]", call)
        }
        # The names of layers that get other weights, another `forward` or a hook.
        self.altered_layers = {
            name
            for pattern in _LAYER_CHANGES
            for match in re.finditer(pattern, code)
            for name in re.findall(r"\w+$", code[max(match.start() - 80, 0) : match.start()])
        }
        for name in tuple(self.altered_layers):
            self.altered_layers.update(re.findall(rf"{name} = (?:\w+\.)*(\w++)(?![.(\[])", code))
