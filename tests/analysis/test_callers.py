"""A function that only calls stops early. Nothing that it does with the callee may be lost."""

import pytest

from support import clean, codes

SPLITTERS = """
    import numpy as np
    def thirds(x):
        return np.split(x, 3)
    class Cutter:
        def __call__(self, x):
            return np.split(x, 3)
    """


def bugs(body):
    source = clean(SPLITTERS) + "def main(x, many):\n" + "".join(f"    {s}\n" for s in body)
    return [code for code in codes(source) if code < "SPL3"]


@pytest.mark.parametrize(
    "body",
    [
        ["thirds(x)", "size = 1", "thirds(np.ones({length}))", "return size"],
        ["cut = Cutter()", "size = 1", "cut(np.ones({length}))"],
        ["cuts = (Cutter(), 1)", "size = 1", "cuts[0](np.ones({length}))"],
        ["cuts = [Cutter() for _ in many]", "for cut in cuts: cut(np.ones({length}))"],
        ["cut = thirds", "size = 1", "cut(np.ones({length}))"],
        ["isinstance(x, Cutter)", "isinstance(thirds(np.ones({length})), list)"],
        ["def inner(): thirds(rows)", "rows = np.ones({length})"],
    ],
)
def test_a_later_call_counts(body):
    assert bugs([line.format(length=7) for line in body])
    assert not bugs([line.format(length=6) for line in body])


def test_returned_pieces_are_followed_to_the_end():
    assert bugs(["pieces = thirds(x)", "size = 1", "a, b = pieces"])
    assert not bugs(["pieces = thirds(x)", "size = 1", "a, b, c = pieces"])
