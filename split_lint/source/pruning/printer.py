"""Writing out the statements that pruning kept."""

from __future__ import annotations

import ast

from split_lint.source.pruning import signatures
from split_lint.source.pruning.outline import Statement
from split_lint.source.pruning.selection import Selection


class Printer:
    """Writes the kept statements, each with its own text and columns."""

    def __init__(self, lines: list[str], kept: Selection) -> None:
        self._source, self._kept = lines, kept
        self._last_row = 0
        self.lines: list[str] = []
        self.rows: list[int] = []
        self.longest = 0

    def block(self, body: list[Statement]) -> None:
        written = len(self.lines)
        for position, statement in enumerate(body):
            if statement not in self._kept.statements or statement.last <= self._last_row:
                continue
            # Statements joined by semicolons stay or go together.
            first = last = position
            while first and body[first - 1].last == body[first].first:
                first -= 1
            while last + 1 < len(body) and body[last + 1].first == body[last].last:
                last += 1
            if first == last:
                self._statement(statement)
            else:
                self._copy(body[first].first, body[last].last)
        if len(self.lines) == written and body:
            self._invent(body[0], "pass")

    def _statement(self, statement: Statement) -> None:
        is_bare = statement not in self._kept.in_full
        if is_bare and isinstance(statement.node, ast.Return | ast.Raise):
            self._invent(statement, "raise" if isinstance(statement.node, ast.Raise) else "return")
        elif is_bare and isinstance(statement.node, ast.FunctionDef) and self._is_empty(statement):
            self._invent(statement, f"def {statement.node.name}(self): pass")
        elif isinstance(statement.node, ast.Expr) and _is_text(statement.node.value):
            self._invent(statement, '""')
        elif isinstance(node := statement.node, ast.ImportFrom):
            names = [a for a in node.names if (a.asname or a.name) in self._kept.names[statement]]
            listed = ", ".join(
                f"{a.name} as {a.asname}" if a.asname else a.name for a in names or node.names[:1]
            )
            self._invent(statement, f"from {'.' * node.level}{node.module or ''} import {listed}")
        elif not statement.blocks or not self._is_regular(statement):
            self._copy(self._start(statement), statement.last)
        elif isinstance(node, ast.FunctionDef) and signatures.can_shorten(node, self._source):
            self._function(statement, node)
        else:
            self._compound(statement)

    def _function(self, statement: Statement, node: ast.FunctionDef) -> None:
        self._copy(self._start(statement), node.lineno - 1)
        header = len(self.lines)
        self._invent(statement, "")
        self._body(statement, statement.children)
        # What a followed function does with every argument matters to its caller.
        body = None if statement in self._kept.whole else "\n".join(self.lines[header:])
        needed = self._kept.names[statement]
        self.lines[header] += signatures.shortened(node, self._source, needed, body)
        self.longest = max(self.longest, len(self.lines[header]))

    def _body(self, statement: Statement, body: list[Statement]) -> None:
        # The evaluator follows no function that holds a `pass`.
        is_cut = isinstance(statement.node, ast.FunctionDef) and statement not in self._kept.whole
        if is_cut and not self._is_empty(statement):
            self._invent(body[0], "pass")
        self.block(body)

    def _compound(self, statement: Statement) -> None:
        row = self._start(statement)
        for keyword, clause, body in statement.blocks:
            if self._is_elif(body[0]):
                if body[0] in self._kept.statements:
                    self._statement(body[0])
                continue
            if keyword:
                self._invent(statement, f"{keyword}:")
            else:
                row = clause.lineno if isinstance(clause, ast.ExceptHandler) else row
                end = self._start(body[0]) - 1
                while _is_filler(self._source[end - 1]):
                    end -= 1
                self._copy(row, end)
            self._body(statement, body)
            row = body[-1].last + 1

    def _is_empty(self, statement: Statement) -> bool:
        return self._kept.statements.isdisjoint(statement.children)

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
        lines = self._source[first - 1 : last]
        self.lines += lines
        self.longest = max(self.longest, sum(map(len, map(str.lstrip, lines))))
        self.rows += range(first, last + 1)
        self._last_row = max(last, self._last_row)

    def _invent(self, like: Statement, text: str) -> None:
        line = self._source[self._start(like) - 1]
        self.lines.append(line[: len(line) - len(line.lstrip())] + text)
        self.rows.append(like.first)
        self.longest = max(self.longest, len(text))


def _is_filler(line: str) -> bool:
    text = line.strip()
    return text in ("", "\\") or (text.startswith("#") and '"""' not in text and "'''" not in text)


def _is_text(node: ast.expr) -> bool:
    return isinstance(node, ast.Constant) and isinstance(node.value, str)
