"""What pruning looks up in one file. Each answer is worked out once, when it is first needed."""

from __future__ import annotations

import ast
import re
from collections.abc import Callable, Container
from functools import cached_property
from typing import TypeVar

from split_lint.semantics.families import Families
from split_lint.semantics.names import EVIDENT_IMPORTS, RESHAPERS, RESHAPING_ATTRIBUTES
from split_lint.source.pruning.callees import Callees
from split_lint.source.pruning.hidden_guards import calls_that_guard
from split_lint.source.pruning.mentions import Mentions, imported_names, split_names_of
from split_lint.source.pruning.outline import FIRST_ROW, Statement
from split_lint.source.pruning.scope_index import ScopeIndex
from split_lint.source.pruning.search import Search

Import = ast.Import | ast.ImportFrom
_Fact = TypeVar("_Fact")
# Each pattern starts with a literal, because `re` skips quickly only to one.
_DECLARATIONS = (r"global\b", r"nonlocal\b")
_HIDDEN_STORES = ("setattr", "__dict__", r"vars\(", r"add_module\(", r"register_buffer\(")
_RESHAPES = (
    rf"\.(?:(?:{'|'.join(RESHAPERS)})\b|(?:{'|'.join(RESHAPING_ATTRIBUTES)})\b[^\n=(]*=(?!=))",
    r"out *=(?<!\wout=)(?<!\wout =)",
)


class _Facts(dict[Statement, _Fact]):
    def __init__(self, work_out: Callable[[Statement], _Fact]) -> None:
        self._work_out = work_out

    def __missing__(self, statement: Statement) -> _Fact:
        fact = self[statement] = self._work_out(statement)
        return fact


class FileIndex:
    def __init__(self, tree: ast.Module, lines: list[str], modelled: Container[str]) -> None:
        """`modelled` names the methods whose result may depend on their arguments."""
        self.lines = lines
        self.module = Statement(tree)
        self.search = search = Search(self.module, lines)
        self._imports = [s for s in search.matching(r"import\b") if isinstance(s.node, Import)]
        nodes = [s.node for s in self._imports if isinstance(s.node, Import)]
        from_imports = [node for node in nodes if isinstance(node, ast.ImportFrom)]
        self.imported = {name for node in nodes for name in imported_names(node)}
        self.libraries = {n for node in filter(_is_evidence, nodes) for n in imported_names(node)}
        self.split_names = split_names = split_names_of(from_imports)
        self.has_star_import = "*" in self.imported
        self.callees = callees = Callees(search, self.imported, self.libraries, modelled)
        self.mentions = mentions = _Facts(lambda s: Mentions(s.node, split_names, callees))
        self.scopes = _Facts(lambda scope: ScopeIndex(scope, mentions))

    @cached_property
    def expects_errors(self) -> bool:
        text = self.search.text
        return "xfail" in text or "expectedFail" in text or bool(re.search(r"aises\w*\(", text))

    @cached_property
    def always_needed(self) -> list[Statement]:
        """The statements that say something about the whole file."""
        declarations = (s for pattern in _DECLARATIONS for s in self.search.matching(pattern))
        return [
            *(s for s in self._imports if _is_evidence(s.node)),
            *(s for s in declarations if isinstance(s.node, ast.Global | ast.Nonlocal)),
            *(s for s in self.search.matching(r"add_argument\(") if isinstance(s.node, ast.Expr)),
        ]

    @cached_property
    def _families(self) -> Families:
        return Families(
            (name, (getattr(base, "attr", getattr(base, "id", "")) for base in bases_of(cls)))
            for name in self.callees.class_names
            for cls in self.callees.classes(name)
        )

    def relatives(self, cls: Statement) -> list[Statement]:
        """A class's subclasses, with their other ancestors."""
        assert isinstance(cls.node, ast.ClassDef)
        others = sorted(self._families.relatives(cls.node.name)[1])
        return [other for name in others for other in self.callees.classes(name)]

    @cached_property
    def reshapes(self) -> list[Statement]:
        """What may give an array another shape, at any depth."""
        found = (s for pattern in _RESHAPES for s in self.search.matching(pattern))
        return sorted((s for s in found if self.mentions[s].reshapes), key=FIRST_ROW)

    @cached_property
    def hidden_guards(self) -> dict[Statement, list[Statement]]:
        """By scope, the calls of functions that check a remainder or reshape an array."""
        found = (s for pattern in ("%", r"divmod\(") for s in self.search.matching(pattern))
        guards = [*self.reshapes, *(s for s in found if self.mentions[s].takes_remainder)]
        calls = calls_that_guard(guards, self.search, self.mentions, self.callees.class_names)
        by_scope: dict[Statement, list[Statement]] = {}
        for statement in sorted(calls, key=FIRST_ROW):
            by_scope.setdefault(statement.scope, []).append(statement)
        return by_scope

    @cached_property
    def hidden_stores(self) -> list[Statement]:
        """What may set an attribute by a computed name."""
        return [found for pattern in _HIDDEN_STORES for found in self.search.matching(pattern)]

    def outside_stores(self, attribute: str) -> list[Statement]:
        """What sets `.attribute` on something other than a method's `self`."""
        text = self.search.text
        ends = (end for end in self.search.ends(attribute) if text[end : end + 1] not in ".([")
        found = self.search.at(end for end in ends if not self._follows_self(end - len(attribute)))
        return [statement for statement in found if _sets(statement.node, attribute[1:])]

    def _follows_self(self, offset: int) -> bool:
        is_self = self.search.text.endswith((" self", "(self"), 0, offset)
        return is_self and type(self.search.outermost_at(offset).node) is ast.ClassDef


def bases_of(cls: Statement) -> list[ast.expr]:
    assert isinstance(cls.node, ast.ClassDef)
    return cls.node.bases


def _sets(node: ast.AST, attribute: str) -> bool:
    if isinstance(node, ast.Attribute):
        return node.attr == attribute
    if isinstance(node, ast.AugAssign | ast.AnnAssign | ast.Starred):
        return _sets(node.value if isinstance(node, ast.Starred) else node.target, attribute)
    targets = node.targets if isinstance(node, ast.Assign) else getattr(node, "elts", ())
    return any(_sets(target, attribute) for target in targets)


def _is_evidence(node: ast.AST) -> bool:
    if isinstance(node, ast.ImportFrom):
        return node.names[0].name == "*" or (node.module or "").split(".")[0] in EVIDENT_IMPORTS
    assert isinstance(node, ast.Import)
    return any(alias.name.split(".")[0] in EVIDENT_IMPORTS for alias in node.names)
