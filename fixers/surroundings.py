"""What around a call can make a rewrite fail, though the call itself would allow it."""

from __future__ import annotations

import ast
import re
from functools import cached_property

from split_lint.analysis.call import SplitCall
from split_lint.analysis.domain.origins import has_gradient
from split_lint.analysis.domain.values import Array
from split_lint.source import modules
from split_lint.source.document import Document
from split_lint.source.parsing import parse_with_ast
from split_lint.source.prefilter import libraries_of_copy

_Definition = ast.FunctionDef | ast.AsyncFunctionDef | ast.ClassDef
# Compilers that take a function over, and cannot call the API.
_COMPILER_NAMES = ("declarative", "dy2static", "numba", "to_static", "triton")
_COMPILERS = re.compile(rf"\b(?:{'|'.join(_COMPILER_NAMES)})\b")
_UNANNOTATED = re.compile(r"^[ \t]*def (?!__init__)\w+\((?:[^()]|\([^()]*\))*\)\s*:", re.MULTILINE)


class Surroundings:
    def __init__(self, document: Document, path: str, root: str) -> None:
        self._document, self._path, self._root = document, path, root
        self._copies: dict[str, tuple[str, ...] | None] = {}
        self.files_read: set[str] = set()

    def is_compiled(self, call: SplitCall) -> bool:
        """Whether such a compiler takes over the call's function, or one that calls it."""
        if self._compiled_rows is None:
            return True
        row = self._document.row_of(call.start)
        is_inside = any(row in rows for rows in self._compiled_rows)
        # Paddle also converts what a static function calls in other files.
        return is_inside or (call.library == "paddle" and self._is_static_elsewhere)

    @cached_property
    def _is_static_elsewhere(self) -> bool:
        sources = modules.other_sources(self._path, self._root)
        return any(b"to_static" in text or b"jit.save" in text for text in sources)

    @cached_property
    def _compiled_rows(self) -> list[range] | None:
        """None where that cannot be told."""
        code = self._document.code
        if not any(word in code for word in (*_COMPILER_NAMES, "paddle.jit")):
            return []
        tree = parse_with_ast(code)
        return _compiled_rows(tree) if isinstance(tree, ast.Module) else None

    def can_use(self, api_module: str, call: SplitCall) -> bool:
        """Whether a copied API has the call's library, and its packages do not import this file."""
        if api_module not in self._copies:
            is_cycle = self._path in modules.loaded_by(api_module, self._path, self._root)
            file = modules.locate(api_module, self._path, self._root)
            self.files_read.update([file] if file else [])
            text = modules.read(file).decode(errors="replace") if file else ""
            self._copies[api_module] = () if is_cycle else libraries_of_copy(text)
        libraries = self._copies[api_module]
        return libraries is None or call.library in libraries

    def would_lose_type(self, call: SplitCall) -> bool:
        """Whether a file that may pass `mypy --strict` might no longer do so."""
        if not self._is_annotated:
            return False
        if any("type: ignore" in line for line in self._document.lines_of(call.start, call.end)):
            return True
        # A library's function has a typed result whatever it is given. The API has its input's.
        array = call.array_value
        is_typed = isinstance(array, Array) and array.library == call.library
        is_typed = is_typed and not has_gradient(call.array_origin)
        is_stubbed = call.library in ("numpy", "torch", "jax", "mlx", "paddle")
        return is_stubbed and not call.function.is_method and not is_typed and bool(call.scope)

    @cached_property
    def _is_annotated(self) -> bool:
        code = self._document.code
        return "->" in code and not _UNANNOTATED.search(code)


def _compiled_rows(tree: ast.Module) -> list[range]:
    nodes = list(ast.walk(tree))
    compilers = {"to_static"}
    for node in nodes:
        if isinstance(node, ast.Import | ast.ImportFrom):
            for alias in node.names:
                path = f"{getattr(node, 'module', '')}.{alias.name}"
                if _COMPILERS.search(path) or "paddle.jit" in path:
                    compilers.add(alias.asname or alias.name.partition(".")[0])
    # `from numba import *`, and decorators of the file's own, such as `fast = njit(cache=True)`.
    compilers |= {"jit", "njit"} if "*" in compilers else set()
    assignments = [node for node in nodes if isinstance(node, ast.Assign)]
    for assignment in assignments:
        if _words(assignment.value) & compilers:
            compilers |= {t.id for t in assignment.targets if isinstance(t, ast.Name)}
    definitions = [node for node in nodes if isinstance(node, _Definition)]
    taken: list[ast.stmt | ast.expr] = [
        node for node in definitions if _words(*node.decorator_list) & compilers
    ]
    for node in nodes:
        if isinstance(node, ast.Call) and (
            _words(node.func) & compilers or ast.unparse(node.func).endswith("jit.save")
        ):
            taken += [*node.args, *(keyword.value for keyword in node.keywords)]
    reached: set[str] = set()
    while new := _words(*taken) - reached:
        reached |= new
        taken += (node for node in definitions if node.name in new)
        taken += (node.value for node in assignments if _bound(node) & new)
    return [range(node.lineno, (node.end_lineno or node.lineno) + 1) for node in taken]


def _bound(assignment: ast.Assign) -> set[str]:
    return {getattr(target, "id", getattr(target, "attr", "")) for target in assignment.targets}


def _words(*roots: ast.AST) -> set[str]:
    nodes = (node for root in roots for node in ast.walk(root))
    return {getattr(node, "id", None) or getattr(node, "attr", "") for node in nodes} - {""}
