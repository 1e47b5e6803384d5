"""Knowing a call by its function and text, as the baseline does, so that it may move."""

from __future__ import annotations

import ast
import itertools
import re
import warnings
from collections import Counter
from collections.abc import Iterator
from functools import lru_cache
from importlib.util import decode_source
from types import CodeType
from typing import Any, NamedTuple

from . import unmocked

_STRING_OR_COMMENT = re.compile(r""""(?:[^"\\\n]|\\.)*"|'(?:[^'\\\n]|\\.)*'|#.*""")
_LAYOUT = re.compile(r"""[\s"'()\\]|,(?=[\s)]*(?:[])}]|$))""")


class Site(NamedTuple):
    text: str
    # Its place among the calls that read alike in its function, from 0.
    nth: int


class _Parsed(NamedTuple):
    lines: list[bytes]
    # Each with the function that it stands in.
    calls: list[tuple[str, ast.Call]]
    # What each `import ... as` name stands for.
    renamed: dict[str, str]


def site_text(scope: str, call: str) -> str:
    bare = _STRING_OR_COMMENT.sub(lambda match: "" if match[0][0] == "#" else match[0], call)
    return f"{scope}: {' '.join(bare.split())}"


def squeezed(text: str) -> str:
    """Less what a formatter may change."""
    return _LAYOUT.sub("", text)


def call_at(code: CodeType, instruction: int, row: int, name: str) -> ast.Call | None:
    """The call that an instruction makes. None in the explicit API, or where it is unclear."""
    calls = [call for _, call in _parsed(code.co_filename).calls]
    if hasattr(code, "co_positions"):
        _, last, _, end = next(itertools.islice(code.co_positions(), instruction // 2, None))
        found = [call for call in calls if (call.end_lineno, call.end_col_offset) == (last, end)]
    else:
        near = (call for call in calls if call.lineno <= row <= (call.end_lineno or row))
        found = [call for call in near if _callee(call) == name]
    return found[0] if len(found) == 1 else None


def site_of(path: str, call: ast.Call, name: str) -> Site | None:
    """None where the text does not name the function, as `check` finds only those that do."""
    source, calls, renamed = _parsed(path)
    if renamed.get(_callee(call), _callee(call)) != name:
        return None
    scope = next(where for where, node in calls if node is call)
    seen: Counter[str] = Counter()
    for other in (
        node for where, node in calls if (where, _callee(node)) == (scope, _callee(call))
    ):
        text = site_text(scope, _segment(source, other))
        if other is call:
            return Site(text, seen[squeezed(text)])
        seen[squeezed(text)] += 1
    return None


def _callee(call: ast.Call) -> str:
    return str(getattr(call.func, "attr", None) or getattr(call.func, "id", ""))


def _segment(lines: list[bytes], node: ast.Call) -> str:
    rows = lines[node.lineno - 1 : node.end_lineno]
    rows[-1] = rows[-1][: node.end_col_offset]
    rows[0] = rows[0][node.col_offset :]
    return b"\n".join(rows).decode()


@lru_cache(maxsize=4)
def _parsed(path: str) -> _Parsed:
    source = decode_source(unmocked.read(path))
    if "def split_by_count(" in source and "def split_by_lengths(" in source:
        return _Parsed([], [], {})
    tree = parse_quietly(source)
    calls = sorted(_walk(tree, ""), key=lambda call: (call[1].lineno, call[1].col_offset))
    renamed = {n.asname: n.name for n in ast.walk(tree) if isinstance(n, ast.alias) and n.asname}
    return _Parsed(source.encode().split(b"\n"), calls, renamed)


def parse_quietly(source: str) -> ast.Module:
    """`catch_warnings` would make Python forget which warnings it has shown."""
    filters: Any = warnings.filters
    filters.insert(0, own := ("ignore", None, Warning, re.compile("<split-lint>"), 0))
    try:
        return ast.parse(source, "<split-lint>")
    finally:
        filters.remove(own)


def _walk(node: ast.AST, scope: str) -> Iterator[tuple[str, ast.Call]]:
    if isinstance(node, ast.Call):
        yield scope, node
    is_scope = isinstance(node, (ast.FunctionDef, ast.AsyncFunctionDef, ast.ClassDef, ast.Lambda))
    inner = f"{scope}.{getattr(node, 'name', '<lambda>')}".lstrip(".") if is_scope else scope
    for field, value in ast.iter_fields(node):
        for child in value if isinstance(value, list) else [value]:
            if isinstance(child, ast.AST):
                yield from _walk(child, inner if field == "body" else scope)
