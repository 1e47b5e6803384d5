"""A running call as it stands in its file."""

from __future__ import annotations

import ast
from functools import cache
from typing import NamedTuple

from split_lint.diagnosis.trial import Site
from split_lint.engine.examination import one_line
from split_lint.finding import FileError, Location
from split_lint.porting.unpacked import Unpacked, unpacked_by
from split_lint.source.document import Document
from split_lint.source.reading import decode, read_bytes


class Place(NamedTuple):
    path: str
    start: Location
    end: Location
    text: str = "..."
    unpacked: Unpacked = Unpacked()


@cache
def _document(path: str) -> Document:
    return decode(path, read_bytes(path))


@cache
def place_of(site: Site) -> Place:
    place = Place(
        site.path, Location(site.row, site.column + 1), Location(site.end_row, site.end_column + 1)
    )
    try:
        document = _document(site.path)
        nodes = list(document.syntax.nodes_on([site.row]))
    except FileError:
        return place
    for found in nodes:
        node = found.node
        if (
            type(node) is ast.Call
            and (node.lineno, node.col_offset, node.end_lineno, node.end_col_offset) == site[1:]
        ):
            start, end = document.syntax.span(node)
            unpacked = unpacked_by(document.syntax, found)
            text = one_line(document.code[slice(*unpacked.span or (start, end))])
            return Place(site.path, document.locate(start), document.locate(end), text, unpacked)
    return place
