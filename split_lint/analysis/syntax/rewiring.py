"""What a file changes by reflection, where no flow of values shows it. Read from its whole text."""

from __future__ import annotations

import re
from functools import lru_cache

from split_lint.semantics.names import RESHAPERS, RESHAPING_ATTRIBUTES

# Each pattern starts with a literal, because `re` skips quickly only to one.
_GLOBALS = (
    *(rf"{n}\(\)(?:\[.*\] *=(?!=)|\.update|\.setdefault)" for n in ("globals", "locals", "vars")),
    r"setattr\(\s*sys\.modules",
    r"(?m)sys\.modules\[__name__\](?:\.|$)",
)
_PATCHED = re.compile(r"patch(?<!dispatch)(?:\.object|\.setattr)?\(([^()]*)")
_LAYER_CHANGES = (
    *(rf"\.{name} *=(?!=)" for name in (r"weight(?:\.data)?", "kernel", "forward")),
    r"\.register_forward_\w*hook",
)
_STORE = re.compile(r"\.(?<!self\.)\w++(?= *=(?!=))")
_SET_BY_NAME = re.compile(r"setattr\(\s*([\w.]+),\s*['\"](\w+)")
_UP_TO_A_STRING = r"\w*\((?:[^()]|\([^()]*\)){0,200}?['\"]"
_RESHAPER = f"(?:{'|'.join(RESHAPERS)})"
_RESHAPES = (
    *(rf"{call}{_UP_TO_A_STRING}{_RESHAPER}['\"]" for call in ("getattr", "methodcaller")),
    rf"setattr{_UP_TO_A_STRING}(?:{'|'.join(RESHAPING_ATTRIBUTES)})['\"]",
    *(rf"{owner}\.{_RESHAPER}\b" for owner in ("Tensor", "ndarray", r"type\(\w+\)")),
)


class Rewiring:
    def __init__(self, code: str) -> None:
        # Any name of the module may be bound through a string.
        self.has_unseen_globals = any(re.search(pattern, code) for pattern in _GLOBALS)
        # The names and attributes that a test's `patch` replaces.
        self.patched = {
            name for call in _PATCHED.findall(code) for name in re.findall(r"(\w+)['\"]", call)
        }
        # Any array may get another shape, through a string or an unbound method.
        self.has_unseen_reshapes = any(re.search(pattern, code) for pattern in _RESHAPES)
        # The dotted names that are assigned to, such as `np.split`.
        self.assigned = {
            *map(".".join, _SET_BY_NAME.findall(code)),
            *(_before(store) + store[0] for store in _STORE.finditer(code)),
        }
        self.tensor_methods = {
            path.rpartition("Tensor.")[2] for path in self.assigned if "Tensor." in path
        }
        # The names of layers that get other weights, another `forward` or a hook.
        self.altered_layers = {
            _before(change).rpartition(".")[2]
            for pattern in _LAYER_CHANGES
            for change in re.finditer(pattern, code)
        } - {""}
        for name in tuple(self.altered_layers):
            self.altered_layers.update(re.findall(rf"{name} = (?:\w+\.)*(\w++)(?![.(\[])", code))


def _before(match: re.Match[str]) -> str:
    """The dotted name that ends where the match starts."""
    text = match.string[max(match.start() - 80, 0) : match.start()]
    return re.split(r"[^\w.]", text[::-1], maxsplit=1)[0][::-1]


# An imported file is read once for each definition.
rewiring_of = lru_cache(maxsize=16)(Rewiring)
