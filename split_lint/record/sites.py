"""Knowing a call by its function and text, as the baseline does, so that it may move."""

from __future__ import annotations

import ast
import itertools
import re
import tokenize
import warnings
from collections import Counter
from collections.abc import Iterator
from functools import lru_cache
from types import CodeType
from typing import NamedTuple

_STRING_OR_COMMENT = re.compile(r""""(?:[^"\\\n]|\\.)*"|'(?:[^'\\\n]|\\.)*'|#.*""")
_LAYOUT = re.compile(r"""[\s"'()\\]|,(?=[\s)]*(?:[])}]|$))""")


class Site(NamedTuple):
    text: str
    # Its place among the calls that read alike in its function, from 0.
    nth: int


def site_text(scope: str, call: str) -> str:
    bare = _STRING_OR_COMMENT.sub(lambda match: "" if match[0][0] == "#" else match[0], call)
    return f"{scope}: {' '.join(bare.split())}"


def squeezed(text: str) -> str:
    """Less what a formatter may change."""
    return _LAYOUT.sub("", text)


def site_at(code: CodeType, instruction: int, row: int, name: str) -> Site | None:
    """The call that an instruction makes. None in the explicit API, or where it is unclear."""
    source, calls = _calls_in(code.co_filename)
    if hasattr(code, "co_positions"):
        _, last, _, end = next(itertools.islice(code.co_positions(), instruction // 2, None))
        found = [c for c in calls if (c[1].end_lineno, c[1].end_col_offset) == (last, end)]
    else:
        near = (c for c in calls if c[1].lineno <= row <= (c[1].end_lineno or row))
        found = [c for c in near if _callee(c[1]) == name]
    if len(found) != 1:
        return None
    scope, call = found[0]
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
def _calls_in(path: str) -> tuple[list[bytes], list[tuple[str, ast.Call]]]:
    with tokenize.open(path) as file:
        source = file.read()
    if "def split_by_count(" in source and "def split_by_lengths(" in source:
        return [], []
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        calls = list(_walk(ast.parse(source), ""))
    calls.sort(key=lambda call: (call[1].lineno, call[1].col_offset))
    return source.encode().split(b"\n"), calls


def _walk(node: ast.AST, scope: str) -> Iterator[tuple[str, ast.Call]]:
    if isinstance(node, ast.Call):
        yield scope, node
    is_scope = isinstance(node, (ast.FunctionDef, ast.AsyncFunctionDef, ast.ClassDef, ast.Lambda))
    inner = f"{scope}.{getattr(node, 'name', '<lambda>')}".lstrip(".") if is_scope else scope
    for field, value in ast.iter_fields(node):
        for child in value if isinstance(value, list) else [value]:
            if isinstance(child, ast.AST):
                yield from _walk(child, inner if field == "body" else scope)
