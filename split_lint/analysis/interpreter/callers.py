"""Running a function that splits once more for each call of it in the file."""

from __future__ import annotations

import ast
from collections import Counter, deque
from collections.abc import Iterator
from typing import TYPE_CHECKING, NamedTuple

from split_lint.analysis.domain.arguments import Arguments
from split_lint.analysis.domain.copying import replace
from split_lint.analysis.domain.values import Unknown, held_by
from split_lint.analysis.interpreter.frames import Frame, Guards, Purpose
from split_lint.analysis.interpreter.functions import NO_CALLER
from split_lint.analysis.interpreter.objects import Class, Instance, Routine
from split_lint.analysis.syntax.effects import Effects
from split_lint.semantics.errors import EXPECTED
from split_lint.semantics.names import CALL_METHODS
from split_lint.source.nodes import Definition, FunctionNode, dotted_name
from split_lint.source.syntax import Found, Syntax

if TYPE_CHECKING:
    from split_lint.analysis.interpreter.program import Program

_DEEPEST_CALLER = 3
_MOST_CALLERS = 32
_CLASS_TESTS = ("isinstance", "issubclass", "super")


def scopes_with_callers(syntax: Syntax, holders: set[ast.AST]) -> set[ast.AST]:
    """The statements around each place where a function or class that splits may be called."""
    names = {node.name for node in holders if isinstance(node, Definition)}
    names = {name for name in names if not name.startswith("__") and name not in CALL_METHODS}
    for found in syntax.statements(ast.Assign):
        if isinstance(found.node, ast.Assign) and found.node.value in holders:
            names |= Effects(found.node).binds
    scopes: set[ast.AST] = set()
    seen: set[str] = set()
    while names:
        seen.add(name := names.pop())
        for found in syntax.mentions(name):
            if not _is_only_named(found):
                scopes.update(found.around())
                names |= _other_names(found) - seen
    return scopes


def _other_names(found: Found) -> set[str]:
    """The names that other scopes may use for a function, or for what a call makes of it."""
    is_alias = isinstance(found.above, ast.Assign) and found.above.value is found.node
    if not is_alias and any(isinstance(node, Definition) for node in found.around()):
        return set()
    for node in found.around():
        if isinstance(node, (ast.Assign, ast.AnnAssign, ast.NamedExpr)):
            return {name for name in Effects(node).binds if name[0] != "."}
        if isinstance(node, ast.stmt):
            break
    return set()


def _is_only_named(found: Found) -> bool:
    """In an annotation, as a base, or in a test of an object's class: nothing calls it there."""
    while isinstance(found.above, (ast.Tuple, ast.BinOp)) and found.parent:
        found = found.parent
    node, above = found.node, found.above
    if isinstance(above, ast.Call):
        return node is not above.func and dotted_name(above.func) in _CLASS_TESTS
    annotations = (getattr(above, "annotation", None), getattr(above, "returns", None))
    return isinstance(above, ast.ClassDef) or node in annotations


class _Request(NamedTuple):
    routine: Routine
    given: Arguments
    purpose: Purpose
    guards: Guards


class Callers:
    def __init__(self, program: Program) -> None:
        self._program = program
        self._requests: deque[_Request] = deque()
        # Functions that the file calls in order to see them fail.
        self.expected: set[ast.AST] = set()
        # The functions, and their statements, that are run only for the calls that they make.
        self.scopes: set[ast.AST] = set()

    def statements_to_run(self, node: FunctionNode, frame: Frame) -> Iterator[ast.stmt]:
        """A mere caller stops after its last call, unless it is left with something to follow."""
        if node not in self.scopes or frame.purpose.is_quiet:
            yield from node.body
            return
        end = max((n for n, s in enumerate(node.body, 1) if s in self.scopes), default=0)
        yield from node.body[:end]
        if frame.notes.was_given_pieces or _holds_own_code(frame):
            yield from node.body[end:]

    def note_call(self, routine: Routine, given: Arguments, frame: Frame, premise: str) -> None:
        """Ask for a function to be run again with these arguments, should it hold a split."""
        if EXPECTED in frame.guards.handlers:
            self.expected.add(routine.node)
        if not frame.state.reachable or frame.purpose.is_quiet:
            return
        purpose = Purpose(premise, frame.purpose.callers + 1)
        is_followed = routine.passes_arguments_on and purpose.callers <= _DEEPEST_CALLER
        if is_followed and _tells_more(routine, given):
            self._requests.append(_Request(routine, given, purpose, frame.guards))

    def note_construction(self, instance: Instance, frame: Frame) -> None:
        given = instance.given
        assert given is not None and instance.premise is not None
        if given.is_open or (given.values and all(type(v) is Unknown for v in given.values)):
            return
        for routine in instance.cls.frame.names.routines:
            if routine.takes_self:
                arguments = given if routine.name == "__init__" else NO_CALLER
                method = replace(routine, receiver=instance)
                self.note_call(method, arguments, frame, instance.premise)

    def note_tracing(self, routine: Routine, frame: Frame, premise: str) -> None:
        """`jax.jit(function)`. A lambda has no other use, so it is traced for certain."""
        routine.traced_when_bound = routine.receiver is not None
        latest = frame.names.routines[-1:]
        if type(routine.node) is ast.Lambda and latest and latest[0].node is routine.node:
            latest[0].tracing = routine.tracing
        else:
            self.note_call(routine, NO_CALLER, frame, premise)

    def run_all(self) -> None:
        program = self._program
        runs: Counter[ast.AST] = Counter()
        while self._requests:
            routine, given, purpose, guards = self._requests.popleft()
            runs[routine.node] += 1
            if routine.node in program.records.by_function and runs[routine.node] <= _MOST_CALLERS:
                frame = program.functions.new_frame(routine)
                frame.purpose = purpose
                frame.guards = frame.guards.handling(*guards.handlers)._replace(
                    gradients_off=frame.guards.gradients_off or guards.gradients_off
                )
                program.run(routine, given, frame)
        for node in self.expected:
            program.records.expect_errors_in(node)


def _holds_own_code(frame: Frame) -> bool:
    """Whether it has a function, class or object of the project's, which it may yet call."""
    bound = (value for history in frame.names.history.values() for value in history)
    values = (
        part
        for value in bound
        for part in (value, getattr(value, "element", None), *held_by(value))
    )
    return bool(frame.names.routines) or any(
        isinstance(value, (Routine, Class)) or (isinstance(value, Instance) and value.premise)
        for value in values
    )


def _tells_more(routine: Routine, given: Arguments) -> bool:
    """Whether this call knows anything that a run with unknown parameters does not."""
    has_premise = routine.receiver is not None and routine.receiver.premise is not None
    is_known = not all(isinstance(value, Unknown) for value in given.values)
    return is_known or has_premise or routine.tracing is not None
