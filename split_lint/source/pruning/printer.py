"""Writing out the statements that pruning kept."""

from __future__ import annotations

import ast

from split_lint.source.pruning.outline import Statement


class Printer:
    """Writes the kept statements, each with its own text and columns."""

    def __init__(self, lines: list[str]) -> None:
        self._source = lines
        self._last_row = 0
        self.lines: list[str] = []
        self.rows: list[int] = []

    def block(self, body: list[Statement]) -> None:
        written = len(self.lines)
        index = 0
        while index < len(body):
            # Statements joined by semicolons stay or go together.
            group = [body[index]]
            while (
                index + len(group) < len(body) and body[index + len(group)].first == group[-1].last
            ):
                group.append(body[index + len(group)])
            index += len(group)
            if len(group) > 1 and any(statement.kept for statement in group):
                self._copy(group[0].first, group[-1].last)
            elif group[0].kept:
                self._statement(group[0])
        if len(self.lines) == written and body:
            self._invent(body[0], "pass")

    def _statement(self, statement: Statement) -> None:
        if statement.bare and isinstance(statement.node, ast.Return | ast.Raise):
            self._invent(statement, "raise" if isinstance(statement.node, ast.Raise) else "return")
        elif _is_only_named(statement):
            assert isinstance(statement.node, ast.FunctionDef)
            self._invent(statement, f"def {statement.node.name}(self): pass")
        elif isinstance(statement.node, ast.Expr) and _is_text(statement.node.value):
            self._invent(statement, '""')
        elif isinstance(node := statement.node, ast.ImportFrom):
            names = [a for a in node.names if (a.asname or a.name) in statement.needed]
            listed = ", ".join(
                f"{a.name} as {a.asname}" if a.asname else a.name for a in names or node.names[:1]
            )
            self._invent(statement, f"from {'.' * node.level}{node.module or ''} import {listed}")
        elif not statement.blocks or not self._is_regular(statement):
            self._copy(self._start(statement), statement.last)
        else:
            self._compound(statement)

    def _compound(self, statement: Statement) -> None:
        row = self._start(statement)
        for keyword, clause, body in statement.blocks:
            if self._is_elif(body[0]):
                if body[0].kept:
                    self._statement(body[0])
                continue
            if keyword:
                self._invent(statement, f"{keyword}:")
            elif signature := self._short_signature(statement):
                assert isinstance(statement.node, ast.FunctionDef)
                self._copy(row, statement.node.lineno - 1)
                self._invent(statement, signature)
            else:
                row = clause.lineno if isinstance(clause, ast.ExceptHandler) else row
                end = self._start(body[0]) - 1
                while _is_filler(self._source[end - 1]):
                    end -= 1
                self._copy(row, end)
            # The evaluator follows no function that holds a `pass`.
            is_cut = isinstance(statement.node, ast.FunctionDef) and not statement.is_whole
            if is_cut and any(inner.kept for inner in body):
                self._invent(body[0], "pass")
            self.block(body)
            row = body[-1].last + 1

    def _short_signature(self, statement: Statement) -> str | None:
        """A long signature, with annotations and defaults only where they are needed."""
        node = statement.node
        if not isinstance(node, ast.FunctionDef) or statement.header_end - node.lineno < 4:
            return None
        args = node.args
        if args.posonlyargs or args.kwonlyargs or any(map(_holds_code, args.defaults)):
            return None
        defaults = [*[None] * (len(args.args) - len(args.defaults)), *args.defaults]
        parts = []
        for arg, default in zip(args.args, defaults, strict=True):
            is_needed = arg.arg in statement.needed
            annotation = f":{ast.unparse(arg.annotation)}" if is_needed and arg.annotation else ""
            value = "" if default is None else f"={ast.unparse(default) if is_needed else 0}"
            parts.append(arg.arg + annotation + value)
        parts += [star + arg.arg for star, arg in (("*", args.vararg), ("**", args.kwarg)) if arg]
        returns = f"->{ast.unparse(node.returns)}" if node.returns else ""
        return f"def {node.name}({','.join(parts)}){returns}:"

    def _start(self, statement: Statement) -> int:
        row = statement.first
        if getattr(statement.node, "decorator_list", None):
            while not self._source[row - 1].lstrip().startswith("@"):
                row -= 1
        return row

    def _is_elif(self, statement: Statement) -> bool:
        line = self._source[statement.first - 1]
        return isinstance(statement.node, ast.If) and line.lstrip().startswith("elif")

    def _is_regular(self, statement: Statement) -> bool:
        """Whether each block starts on a line of its own."""
        for _, _, body in statement.blocks:
            node = body[0].node
            assert isinstance(node, ast.stmt)
            if self._source[node.lineno - 1][: node.col_offset].strip():
                return False
        return True

    def _copy(self, first: int, last: int) -> None:
        first = max(first, self._last_row + 1)
        self.lines += self._source[first - 1 : last]
        self.rows += range(first, last + 1)
        self._last_row = max(last, self._last_row)

    def _invent(self, like: Statement, text: str) -> None:
        line = self._source[self._start(like) - 1]
        self.lines.append(line[: len(line) - len(line.lstrip())] + text)
        self.rows.append(like.first)


def _is_filler(line: str) -> bool:
    text = line.strip()
    return text in ("", "\\") or (text.startswith("#") and '"""' not in text and "'''" not in text)


def _is_only_named(statement: Statement) -> bool:
    is_bare = statement.bare and isinstance(statement.node, ast.FunctionDef)
    return is_bare and not any(inner.kept for inner in statement.children)


def _is_text(node: ast.expr) -> bool:
    return isinstance(node, ast.Constant) and isinstance(node.value, str)


def _holds_code(node: ast.expr) -> bool:
    """A call needs its own position."""
    return type(node) is not ast.Constant and any(type(part) is ast.Call for part in ast.walk(node))
