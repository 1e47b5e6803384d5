"""The byte filter: most files hold no split call, and are never decoded or parsed."""

import keyword
import os
import re

from split_lint.semantics.names import API_MARKER, API_NAMES, CALL_NAMES, SEPARATORS

_NAMES = frozenset(name.encode() for name in CALL_NAMES)
# Each pattern starts with a literal, which lets `re` skip through a file at memchr speed.
_OVERLOAD = rb"(?:\.(?:Tensor|default|indices|sections|sizes))?"
_STEMS = tuple(
    re.compile(stem + rb"""\w*+(?=%b(?:[\s\\)]|\#[^\r\n]*+)*+\(|[\s\\]+as\b|(['"]))""" % _OVERLOAD)
    for stem in (rb"plit", rb"chunk")
)
_WORD_END = re.compile(rb"\w*\Z")
_TEXT_ARGUMENT = re.compile(
    rb"""\(\s*(?:\)|[rRbBfFuU]{0,2}['"]|None\b|(?:%b)\s*[,)])"""
    % "|".join(map(re.escape, SEPARATORS)).encode()
)
# No code has a word other than a keyword right before a name, as in "one chunk (the last)".
_PROSE = re.compile(
    rb"\s(?!(?:%b) )[A-Za-z]+ \Z" % "|".join([*keyword.kwlist, *keyword.softkwlist]).encode()
)


def is_api_file(path: str, code: str, api_module: str) -> bool:
    """The API is known by its path. A copy that no setting names must still hold its mark."""
    is_named = path.replace(os.sep, "/").endswith(f"/{api_module.replace('.', '/')}.py")
    return (is_named or API_MARKER in code) and all(f"def {name}(" in code for name in API_NAMES)


def libraries_of_copy(code: str) -> tuple[str, ...] | None:
    """The libraries that a copy of the API was written for. None stands for all."""
    only = re.search(r"^# .*`split-lint vendor --only ([\w,]+)`", code, re.MULTILINE)
    return tuple(only[1].split(",")) if only else None


def may_split(data: bytes) -> bool:
    """False only where the text cannot hold a split call on an array."""
    for stem in _STEMS:
        for match in stem.finditer(data):
            start, end = match.span()
            head = _WORD_END.search(data, max(start - 24, 0), start)
            start = head.start() if head else start
            if data[start:end] in _NAMES and not _is_text_split(data, start, end, match[1]):
                return True
    return False


def _is_text_split(data: bytes, start: int, end: int, quote: bytes | None) -> bool:
    if quote:
        return not (data[start:end].startswith(b"Split") and b"make_node" in data)
    before = data[max(start - 9, 0) : start]
    if before.endswith((b"def ", b"class ", b"os.path.", b'".', b"'.")):
        return True
    if data[start:end] == b"split" and _TEXT_ARGUMENT.match(data, end):
        return True
    return _PROSE.search(data, max(start - 24, 0), start) is not None
