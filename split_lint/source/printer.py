"""Writing out the statements that pruning kept."""

from __future__ import annotations

import ast

from split_lint.source.outline import Statement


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
            else:
                row = clause.lineno if isinstance(clause, ast.ExceptHandler) else row
                end = self._start(body[0]) - 1
                while _is_filler(self._source[end - 1]):
                    end -= 1
                self._copy(row, end)
            self.block(body)
            row = body[-1].last + 1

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
