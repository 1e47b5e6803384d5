"""A quicker `dataclasses.replace`, because the evaluator copies a value at most of its steps."""

import dataclasses
from functools import cache
from typing import TYPE_CHECKING, Any

__all__ = ["replace"]

if TYPE_CHECKING:
    # mypy checks the field names in a call of this one.
    from dataclasses import replace
else:

    def replace(original: Any, /, **changes: Any) -> Any:
        cls = type(original)
        if cls.__dataclass_params__.frozen:
            return dataclasses.replace(original, **changes)
        copy = object.__new__(cls)
        for name in _field_names(cls):
            setattr(copy, name, changes.pop(name) if name in changes else getattr(original, name))
        if changes:
            raise TypeError(f"{cls.__name__} has no field {min(changes)!r}")
        if hasattr(copy, "__post_init__"):
            copy.__post_init__()
        return copy


@cache
def _field_names(cls: Any) -> tuple[str, ...]:
    return tuple(field.name for field in dataclasses.fields(cls))
