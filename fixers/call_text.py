"""A call taken apart by LibCST, so that it can be put together with its comments and layout."""

from __future__ import annotations

import re
from collections import Counter
from dataclasses import dataclass

import libcst as cst

from split_lint.analysis.call import Argument, SplitCall
from split_lint.finding import Edit
from split_lint.source.document import NEWLINE, Document
from split_lint.source.lexing import comments

_NEEDS_BRACKETS = (cst.Tuple, cst.GeneratorExp, cst.NamedExpr, cst.Yield)


@dataclass(eq=False)
class Part:
    """One argument, and the comma, comments and whitespace that follow it."""

    value: str
    keyword: str | None = None
    after: str = ""
    equals: str = "="

    def __str__(self) -> str:
        return (f"{self.keyword}{self.equals}" if self.keyword else "") + self.value + self.after


class CallText:
    def __init__(self, call: SplitCall, document: Document) -> None:
        self._call, self._document = call, document
        self._source = NEWLINE.sub("\n", call.text)
        module = cst.parse_module(f"({self._source})")
        statement = cst.ensure_type(module.body[0], cst.SimpleStatementLine).body[0]
        node = cst.ensure_type(cst.ensure_type(statement, cst.Expr).value, cst.Call)
        self._code, self._func = module.code_for_node, node.func
        self._before_bracket = self._code(node.whitespace_after_func)
        self._opening = self._code(node.whitespace_before_args)
        signs = [self._code(a.equal) for a in node.args if isinstance(a.equal, cst.AssignEqual)]
        # Some projects write `dim = -1`.
        self._equals = next((sign for sign in signs if "\n" not in sign), "=")
        self.parts = [self._part(argument) for argument in node.args]
        self._originals = list(self.parts)
        self._receiver: Part | None = None
        self.callee = ""

    def _part(self, argument: cst.Arg) -> Part:
        after = self._code(argument.comma) if isinstance(argument.comma, cst.Comma) else ""
        after += self._code(argument.whitespace_after_arg)
        keyword = argument.keyword.value if argument.keyword else None
        return Part(argument.star + self._code(argument.value), keyword, after, self._equals)

    def part_of(self, argument: Argument) -> Part:
        if argument.position is not None:
            return self._originals[argument.position]
        assert self._receiver is not None
        return self._receiver

    @property
    def _separator(self) -> str:
        """What goes between two arguments: a new line, where each has its own."""
        gaps = [self._opening, *(part.after for part in self.parts[:-1])]
        one_per_line = all("\n" in gap for gap in gaps) and (
            len(gaps) > 1 or "," in self.parts[-1].after
        )
        return ",\n" + self._opening.rpartition("\n")[2] if one_per_line else ", "

    def keep_callee(self, new_name: str | None = None) -> None:
        func = self._func
        if new_name and isinstance(func, cst.Attribute):
            func = func.with_changes(attr=cst.Name(new_name))
        self.callee = self._code(func) + self._before_bracket

    def call_function(self, name: str) -> None:
        """Call a function instead. A method's receiver becomes its first argument."""
        self.callee = name
        if self._call.array is None or self._call.array.position is not None:
            return
        func = cst.ensure_type(self._func, cst.Attribute)
        receiver = func.value
        bare = (
            receiver
            if isinstance(receiver, _NEEDS_BRACKETS)
            else receiver.with_changes(lpar=(), rpar=())
        )
        text = self._code(
            bare
            if len(comments(self._code(bare))) == len(comments(self._code(receiver)))
            else receiver
        )
        gap = self._code(func.dot.whitespace_before)
        self._receiver = Part(text, None, "," + gap if "#" in gap else self._separator)
        self.parts.insert(0, self._receiver)

    def append(self, keyword: str, value: str) -> None:
        last = self.parts[-1]
        separator = self._separator
        head, newline, indent = last.after.rpartition("\n")
        has_comma = last.after.lstrip().startswith(",")
        if newline and ("#" in head or "\n" in separator):
            inner = separator.rpartition("\n")[2] if "\n" in separator else f"{indent}    "
            last.after, after = (
                f"{'' if has_comma else ','}{head}\n{inner}",
                f"{',' * has_comma}\n{indent}",
            )
        else:
            last.after, after = ", ", last.after
        self.parts.append(Part(value, keyword, after, self._equals))

    def remove(self, part: Part) -> None:
        index = self.parts.index(part)
        if index == len(self.parts) - 1 and index and "#" not in self.parts[-2].after:
            self.parts[-2].after = part.after
        self.parts.remove(part)

    def reorder(self, parts: list[Part]) -> None:
        afters = [part.after for part in self.parts]
        self.parts = parts + [part for part in self.parts if part not in parts]
        for part, after in zip(self.parts, afters, strict=True):
            part.after = after

    def edit(self) -> Edit | None:
        """The edit, or None where it would lose a comment."""
        call = self._call
        text = f"{self.callee}({self._opening}{''.join(map(str, self.parts))})"
        if "#" in self._source and Counter(comments(text)) != Counter(comments(self._source)):
            return None
        # `return(a + b).chunk(2)` must not become one word.
        if re.match(r"\w\w", self._document.code[call.start - 1 : call.start] + text):
            text = f" {text}"
        newline = NEWLINE.search(call.text)
        return Edit(call.start, call.end, text.replace("\n", newline[0]) if newline else text)
