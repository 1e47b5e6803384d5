"""A function's header, with no more of its parameters than the kept body needs."""

from __future__ import annotations

import ast
from collections.abc import Container


def can_shorten(node: ast.FunctionDef, lines: list[str]) -> bool:
    # `ast` respells some other letters, and counts columns in bytes.
    if not all(map(str.isascii, lines[node.lineno - 1 : node.body[0].lineno - 1])):
        return False
    args = node.args
    is_plain = not (args.posonlyargs or args.kwonlyargs or getattr(node, "type_params", None))
    return is_plain and not any(map(_holds_call, args.defaults))


def shortened(
    node: ast.FunctionDef, lines: list[str], needed: Container[str], body: str | None
) -> str:
    """Only `needed` parameters keep their annotation and default.

    Given the body's text, the last parameters go if it does not name them.
    """
    args = node.args
    stars = {star: arg.arg for star, arg in (("*", args.vararg), ("**", args.kwarg)) if arg}
    count = len(args.args)
    if body is not None and not any(name in body for name in stars.values()):
        stars = {}
        while count > 1 and args.args[count - 1].arg not in body:
            count -= 1
    defaults = [*[None] * (len(args.args) - len(args.defaults)), *args.defaults]
    parts = []
    for arg, default in zip(args.args[:count], defaults, strict=False):
        is_needed = arg.arg in needed
        annotation = f":{_text(arg.annotation, lines)}" if is_needed and arg.annotation else ""
        value = "" if default is None else f"={_text(default, lines) if is_needed else 0}"
        parts.append(arg.arg + annotation + value)
    parts += [star + name for star, name in stars.items()]
    returns = f"->{_text(node.returns, lines)}" if node.returns else ""
    return f"def {node.name}({','.join(parts)}){returns}:"


def _text(node: ast.expr, lines: list[str]) -> str:
    if node.lineno != node.end_lineno or isinstance(node, ast.NamedExpr | ast.Yield):
        return ast.unparse(node)
    return lines[node.lineno - 1][node.col_offset : node.end_col_offset]


def _holds_call(node: ast.expr) -> bool:
    """A call needs its own position."""
    return type(node) is not ast.Constant and any(type(part) is ast.Call for part in ast.walk(node))
