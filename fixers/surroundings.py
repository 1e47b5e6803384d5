"""What around a call can make a rewrite fail, though the call itself would allow it."""

from __future__ import annotations

import ast
import os
from functools import cached_property

from split_lint.analysis.call import SplitCall
from split_lint.analysis.domain.origins import has_gradient
from split_lint.analysis.domain.values import Array
from split_lint.source import contents, modules
from split_lint.source.document import Document
from split_lint.source.index.questions import Questions
from split_lint.source.nodes import Definition, ImportNode, bound_name, imported_path, text_of, walk
from split_lint.source.prefilter import libraries_of_copy

# Compilers that take a function over, and cannot call the API.
_COMPILER_NAMES = ("numba", "triton")


class Surroundings:
    def __init__(self, document: Document, path: str, root: str) -> None:
        self._document, self._path, self._root = document, path, root
        self._copies: dict[str, str] = {}
        self.files_read: set[str] = set()
        self.questions = Questions(path, root)

    def is_compiled(self, call: SplitCall) -> bool:
        """Whether such a compiler takes over the call's function, or one that calls it."""
        row = self._document.row_of(call.site.start)
        return any(row in rows for rows in self._compiled_rows)

    @cached_property
    def _compiled_rows(self) -> list[range]:
        code = self._document.code
        if not any(word in code for word in _COMPILER_NAMES):
            return []
        return _compiled_rows(self._document.syntax.module)

    def obstacle(self, api_module: str, call: SplitCall) -> str | None:
        """Why a copied API cannot serve the call."""
        if self.questions.is_loaded_by(api_module):
            return f"importing `{api_module}` here would make a cycle"
        if api_module not in self._copies:
            self.files_read.update(modules.candidates(api_module, self._path, self._root))
            self.files_read.update(modules.package_files(self._path))
            file = modules.locate(api_module, self._path, self._root)
            self._copies[api_module] = contents.read(file).decode(errors="replace") if file else ""
        text = self._copies[api_module]
        libraries = libraries_of_copy(text)
        if libraries is not None and call.library not in libraries:
            return f"`{api_module}` was not written for this library"
        if call.library == "paddle" and text and "_NotToStatic" not in text:
            return f"this `{api_module}` fails under `to_static`; run `split-lint vendor` again"
        return None

    def may_not_find(self, api_module: str) -> bool:
        """Whether importing a copied API may fail when this file is run."""
        file = modules.locate(api_module, self._path, self._root)
        if file is None:
            return False
        home = file.removesuffix("__init__.py")
        for _ in api_module.split("."):
            home = os.path.dirname(home.rstrip(os.sep))
        top = modules.package_root(self._path)
        if os.path.dirname(self._path) == home or self._imports_from(home):
            return False
        # A package is imported from the folder that holds it. A script sees only its own folder.
        is_in_package = top != os.path.dirname(self._path)
        is_beside = top == home or self._path.startswith(os.path.join(os.path.dirname(file), ""))
        return not (is_in_package and is_beside) or self._is_script

    def _imports_from(self, folder: str) -> bool:
        """Whether an import that always runs shows that modules in the folder can be found."""
        statements = (n for n in self._document.syntax.module.body if isinstance(n, ImportNode))
        paths = {imported_path(node, alias) for node in statements for alias in node.names}
        if any(path[0] == "." for path in paths) and modules.package_root(self._path) == folder:
            return True
        stems = [os.path.join(folder, path.partition(".")[0]) for path in paths if path[0] != "."]
        files = [file for s in stems for file in (f"{s}.py", os.path.join(s, "__init__.py"))]
        self.files_read.update(files)
        return any(map(os.path.isfile, files))

    @cached_property
    def _is_script(self) -> bool:
        mentions = self._document.syntax.mentions("__name__")
        tests = (found.above for found in mentions if isinstance(found.above, ast.Compare))
        return any("__main__" in map(text_of, ast.walk(test)) for test in tests)

    def may_be_overridden(self, call: SplitCall) -> bool:
        """Whether the reading rests on an attribute or method that another file sets otherwise."""
        is_either = call.function.on_int and call.function.on_list
        kinds = [(call.value, call.kind)] if is_either else []
        kinds += [(call.array_value, "array")] if isinstance(call.array_value, Array) else []
        return any(
            self.questions.is_set_otherwise(cls, name, kind)
            for value, kind in kinds
            if value and kind
            for cls, name in sorted(value.origin.members)
        )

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
        found = self._document.syntax.statements(ast.FunctionDef)
        functions = [f.node for f in found if isinstance(f.node, ast.FunctionDef)]
        is_whole = all(function.returns or function.name == "__init__" for function in functions)
        return is_whole and any(function.returns for function in functions)


def _compiler_names(nodes: list[ast.AST], assignments: list[ast.Assign]) -> set[str]:
    compilers: set[str] = set()
    for node in nodes:
        for alias in node.names if isinstance(node, ImportNode) else ():
            path = f"{getattr(node, 'module', '')}.{alias.name}"
            if not {*path.split(".")}.isdisjoint(_COMPILER_NAMES):
                compilers.add(bound_name(alias))
    # `from numba import *`, and decorators of the file's own, such as `fast = njit(cache=True)`.
    compilers |= {"jit", "njit"} if "*" in compilers else set()
    for assignment in assignments:
        if _words(assignment.value) & compilers:
            compilers |= {t.id for t in assignment.targets if isinstance(t, ast.Name)}
    return compilers


def _compiled_rows(tree: ast.Module) -> list[range]:
    nodes = list(walk(tree))
    assignments = [node for node in nodes if isinstance(node, ast.Assign)]
    compilers = _compiler_names(nodes, assignments)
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
        taken += (node.value for node in assignments if _bound(node) & new)
    return [range(node.lineno, (node.end_lineno or node.lineno) + 1) for node in taken]


def _bound(assignment: ast.Assign) -> set[str]:
    return {getattr(target, "id", getattr(target, "attr", "")) for target in assignment.targets}


def _words(*roots: ast.AST) -> set[str]:
    nodes = (node for root in roots for node in ast.walk(root))
    return {getattr(node, "id", None) or getattr(node, "attr", "") for node in nodes} - {""}
