"""What around a call can make a rewrite fail, though the call itself would allow it."""

from __future__ import annotations

import ast
from functools import cached_property

from split_lint.analysis.call import SplitCall
from split_lint.analysis.domain.origins import CLAIM, has_gradient
from split_lint.analysis.domain.values import Array
from split_lint.source.document import Document
from split_lint.source.index.questions import Questions
from split_lint.source.nodes import Definition, bound_name, last_name, walk
from split_lint.source.syntax import Syntax

# Compilers that take a function over, and cannot call the API.
_COMPILER_NAMES = ("numba", "triton")


class Surroundings:
    def __init__(self, document: Document, questions: Questions) -> None:
        self._document, self.questions = document, questions

    def is_compiled(self, call: SplitCall) -> bool:
        """Whether such a compiler takes over the call's function, or one that calls it."""
        row = self._document.row_of(call.site.start)
        return any(row in rows for rows in self._compiled_rows)

    @cached_property
    def _compiled_rows(self) -> list[range]:
        syntax = self._document.syntax
        return _compiled_rows(syntax) if any(w in syntax.text for w in _COMPILER_NAMES) else []

    def may_be_overridden(self, call: SplitCall) -> bool:
        """Whether the reading rests on an attribute or method that another file sets otherwise."""
        is_either = call.function.on_int and call.function.on_list
        kinds = [(call.value, call.kind)] if is_either else []
        kinds += [(call.array_value, "array")] if isinstance(call.array_value, Array) else []
        return any(
            self.questions.is_set_otherwise(cls, name, kind)
            for value, kind in kinds
            if value and kind
            for cls, name in sorted(value.origin.members - {CLAIM})
        )

    def rival_library(self, call: SplitCall) -> str | None:
        """Another library of the project's whose arrays have a method that takes this call."""
        return next(filter(self.questions.uses_library, call.evidence.rivals), None)

    def would_lose_type(self, call: SplitCall) -> bool:
        """Whether a file that may pass `mypy --strict` might no longer do so."""
        if not self._is_annotated:
            return False
        if any(
            "type: ignore" in line
            for line in self._document.lines_of(call.site.start, call.site.end)
        ):
            return True
        # A library's function has a typed result whatever it is given. The API has its input's.
        array = call.array_value
        is_typed = isinstance(array, Array) and array.library == call.library
        is_typed = is_typed and not has_gradient(call.array_origin)
        is_stubbed = call.library in ("numpy", "torch", "jax", "mlx", "paddle")
        return (
            is_stubbed and not call.function.is_method and not is_typed and bool(call.context.scope)
        )

    @cached_property
    def _is_annotated(self) -> bool:
        functions = [node for node, _ in self._document.syntax.statements(ast.FunctionDef)]
        is_whole = all(function.returns or function.name == "__init__" for function in functions)
        return is_whole and any(function.returns for function in functions)


def _compiler_names(syntax: Syntax, assignments: list[ast.Assign]) -> set[str]:
    imports = (i for i in syntax.imports if {*i.path.split(".")} & {*_COMPILER_NAMES})
    compilers = {bound_name(imported.alias) for imported in imports}
    # `from numba import *`, and decorators of the file's own, such as `fast = njit(cache=True)`.
    compilers |= {"jit", "njit"} if "*" in compilers else set()
    for assignment in assignments:
        if _words(assignment.value) & compilers:
            compilers |= {t.id for t in assignment.targets if isinstance(t, ast.Name)}
    return compilers


def _compiled_rows(syntax: Syntax) -> list[range]:
    nodes = list(walk(syntax.module))
    assignments = [node for node in nodes if isinstance(node, ast.Assign)]
    compilers = _compiler_names(syntax, assignments)
    definitions = [node for node in nodes if isinstance(node, Definition)]
    taken: list[ast.stmt | ast.expr] = [
        node for node in definitions if _words(*node.decorator_list) & compilers
    ]
    for node in nodes:
        if isinstance(node, ast.Call) and _words(node.func) & compilers:
            taken += [*node.args, *(keyword.value for keyword in node.keywords)]
    reached: set[str] = set()
    while new := _words(*taken) - reached:
        reached |= new
        taken += (node for node in definitions if node.name in new)
        taken += (node.value for node in assignments if new & {*map(last_name, node.targets)})
    return [range(node.lineno, (node.end_lineno or node.lineno) + 1) for node in taken]


def _words(*roots: ast.AST) -> set[str]:
    return {*map(last_name, walk(*roots))} - {""}
