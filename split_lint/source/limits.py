"""The limits on size and nesting, which keep the parsers within time, memory and stack."""

import re

from split_lint.finding import Location, OverLimit
from split_lint.source.lexing import STRING

MOST_CHARACTERS = 2_000_000
MOST_ANALYSED_CHARACTERS = 800_000
MOST_BRACKETS = 200
MOST_LINKS = 1000

_TOKEN = re.compile(
    rf"{STRING}|#.*?$|\\\n|^[ \t]*(?:elif|if)\b|[][(){{}},;\n]|[-+*/%@&|^~.<>]+"
    r"|\b(?:and|or|not|if|for|lambda|await)\b",
    re.DOTALL | re.MULTILINE,
)


def check_size(code: str) -> None:
    if len(code) > MOST_CHARACTERS:
        raise OverLimit(
            f"The file has {len(code):,} characters, over the size limit of {MOST_CHARACTERS:,}"
        )


def check_for_libcst(code: str) -> None:
    """Refuse code, with "\\n" line ends, on which LibCST's parser would crash or crawl."""
    if len(code) > MOST_ANALYSED_CHARACTERS:
        raise OverLimit(
            f"{len(code):,} characters need analysis, "
            f"over the size limit of {MOST_ANALYSED_CHARACTERS:,}"
        )
    _check_nesting(code, 0, len(code))


def _check_nesting(code: str, start: int, end: int) -> None:
    # Each link of `a + b + c`, `a.b().c()` or `elif` is one level of the syntax tree.
    outer: list[int] = []
    links = 0
    branches: dict[int, int] = {}
    for match in _TOKEN.finditer(code, start, end):
        token = match[0]
        first = token[0]
        if first in "([{":
            outer.append(links + 1)
            links += 1
        elif first in ")]}":
            links = outer.pop() if outer else 0
        elif first in ",;" or (first == "\n" and not outer):
            links = outer[-1] if outer else 0
        elif token.endswith("if") and not outer and code[match.start() - 1 : match.start()] in "\n":
            indent = len(token) - len(token.lstrip())
            links = branches[indent] = branches.get(indent, 0) + 1 if "elif" in token else 0
        elif first not in "#\\\n":
            links += 1
            prefix = code[max(match.start() - 2, 0) : match.start()].lower()
            if first in "'\"" and ("f" in prefix or "t" in prefix):
                _check_fields(code, match.start(), match.end())
        if len(outer) > MOST_BRACKETS or links > MOST_LINKS:
            raise OverLimit(
                f"The code is over the nesting limit of {MOST_BRACKETS} brackets, "
                f"or {MOST_LINKS} operators, calls, strings or `elif`s in one chain",
                Location(code.count("\n", 0, match.start()) + 1, 1),
            )


def _check_fields(code: str, start: int, end: int) -> None:
    """An f-string's fields are code too."""
    opening = code.find("{", start, end)
    if end - start > MOST_LINKS and opening >= 0:
        _check_nesting(code, opening, code.rfind("}", opening, end) + 1 or end - 1)
