"""What a call may do to its receiver and its arguments."""

from __future__ import annotations

import ast
from typing import TYPE_CHECKING

from split_lint.analysis.domain.values import Array, Reference
from split_lint.analysis.interpreter import distrust
from split_lint.analysis.interpreter.objects import Class, Routine
from split_lint.analysis.operations.operators import truth
from split_lint.analysis.syntax.effects import changes_receiver
from split_lint.semantics.errors import EXPECTED, expects_error
from split_lint.semantics.names import MUTATORS, PURE_CALLS, RUN_UNSEEN_CODE, WITH_POSITIONAL_OUT

if TYPE_CHECKING:
    from split_lint.analysis.interpreter.calls import Invocation
    from split_lint.analysis.interpreter.expressions import Expressions

# These keep their arguments in the value that they return, and nowhere else.
_CONTAINERS = ("argparse.Namespace", "builtins.dict", "types.SimpleNamespace")
_LEAVE_THE_NUMBERS = ("requires_grad_", "detach_", "share_memory_")


def apply_effects(expressions: Expressions, call: Invocation, was_followed: bool) -> None:
    frame = expressions.frame
    if call.name in RUN_UNSEEN_CODE and frame.parent is None:
        expressions.names.forget_all()
    if expects_error(call.name) or EXPECTED in frame.guards.handlers:
        frame.program.callers.expected.update(v.node for v in call.values if type(v) is Routine)
    is_seen = was_followed and not call.given.is_open
    if not is_seen and not _keeps_in_view(expressions, call):
        _hand_over(expressions, call)
    if call.node.keywords:
        _apply_keywords(expressions, call)
    _change_receiver(expressions, call)


def _hand_over(expressions: Expressions, call: Invocation) -> None:
    """The arguments go to code that is not followed."""
    if expressions.program.is_strict:
        distrust.after_call(expressions.frame, call)
    for position, (argument, value) in enumerate(zip(call.passed, call.values, strict=True)):
        may_be_out = position and call.name in WITH_POSITIONAL_OUT and isinstance(value, Array)
        if may_be_out or not (argument.star or call.name in PURE_CALLS):
            expressions.names.escape(value)


def _keeps_in_view(expressions: Expressions, call: Invocation) -> bool:
    callee = call.callee
    path = callee.path if isinstance(callee, Reference) else ""
    is_record = isinstance(callee, Class) and not callee.member("__init__")
    is_container = path in _CONTAINERS or is_record
    return path == "typing.cast" or (is_container and call.node is expressions.holder)


def _apply_keywords(expressions: Expressions, call: Invocation) -> None:
    for argument, value in zip(call.passed, call.values, strict=True):
        # The project's own layer may read the keyword in any way.
        is_library = isinstance(call.callee, Reference)
        if argument.keyword == "inplace" and truth(value) and call.values[0].split and is_library:
            first = call.passed[0].value
            expressions.targets.edit_in_place(call.node, first, call.values[0], "inplace=True")
        elif argument.keyword == "out":
            # torch resizes the array that it is told to write to.
            expressions.targets.change(argument.value, value, reshapes=True)


def _change_receiver(expressions: Expressions, call: Invocation) -> None:
    func, base, name = call.node.func, call.base, call.name
    if base is None or isinstance(base, Reference) or not changes_receiver(name):
        return
    assert isinstance(func, ast.Attribute)
    if name in MUTATORS or name in _LEAVE_THE_NUMBERS or name.endswith("__"):
        expressions.targets.change(func.value, base)
    else:
        expressions.targets.edit_in_place(call.node, func.value, base, name)
