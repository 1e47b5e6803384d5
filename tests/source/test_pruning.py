"""Pruning drops the arguments of calls that are not followed, and of no others."""

import ast

import pytest

from split_lint.analysis.operations.library_calls import MODELLED_METHODS
from split_lint.source.prefilter import may_split
from split_lint.source.pruning.file_index import FileIndex
from split_lint.source.pruning.prune import prune
from support import clean, lint

HEAD = "import numpy as np\nimport torch\nfrom torch import nn\n"
LONG = "".join(f"    v{n} = {n}\n" for n in range(13))
NEEDS_ARGUMENTS = {
    "a module under another name": """
        xp = np
        size = 7
        np.split(xp.zeros(size), 2)
    """,
    "a layer class through another name": """
        layers = torch.nn
        width = 7
        torch.split(layers.Linear(3, width)(torch.ones(3)), [2, 2], -1)
    """,
    "a generator": """
        rng = np.random.default_rng()
        size = 7
        np.split(rng.normal(0, 1, size), 2)
    """,
    "attributes set over several lines": """
        class Net(nn.Module):
            def __init__(self):
                (
                    self.first,  # The only one in use.
                    self.second,
                ) = nn.ReLU(), nn.Tanh()

            def forward(self):
                x = torch.ones(7)
                return self.first(x).split([2, 2])
    """,
    "a long function's name, bound again": "def make(n):\n"
    + LONG
    + "def main():\n    make = np.zeros\n    size = 7\n    np.split(make(size), 2)\n",
    "a long method with a builtin's name": "class Span:\n  def range(self):\n"
    + LONG
    + "size = 7\nnp.split(np.array(range(size)), 2)\n",
    "a parameter that `ast` respells": """
        def cut(\u00b5, unused=None):
            return np.split(np.zeros(7), \u00b5)

        cut(2)
    """,
    "defaults in brackets, over lines, and very long": f"""
        def cut(parts=(n := 2), size=(3 +
                4), mask=0x{"f" * 4000}, unused=None):
            return np.split(np.zeros((size, mask)), parts)

        cut()
    """,
    "a split in a decorator's arguments": """
        from pkg import register

        data = np.zeros(7)

        @register(np.split(data, 2))
        def main():
            pass
    """,
}


@pytest.mark.parametrize("name", NEEDS_ARGUMENTS)
def test_a_fault_is_found_with_and_without_pruning(name):
    source = HEAD + clean(NEEDS_ARGUMENTS[name])
    findings = lint(source, pruning=False)
    assert [finding.severity != "note" for finding in findings] == [True]
    assert lint(source) == findings


@pytest.mark.parametrize(
    "call", ["self.net(unused)", "cache.update(unused)", "long(unused)", "x if unused else x"]
)
def test_what_no_value_depends_on_is_dropped(call):
    source = f"{HEAD}def long(n):\n{LONG}def f(self, cache, x):\n    unused = 5\n"
    source += f"    y = {call}\n    return torch.split(y, 2)\n"
    lines = prune(FileIndex(ast.parse(source), source.split("\n"), MODELLED_METHODS)).lines
    assert f"    y = {call}" in lines
    assert ("    unused = 5" in lines) == (" if " in call)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("# It is longer than one chunk (the last).", False),
        ("name = folder.split(os.path.sep)[-1]", False),
        ("parts = x.split(os.sepal_count)", True),
        ("return split (x, 2)", True),
        ("y = a if b else chunk(x, 2)", True),
        ("y = a if 1else chunk(x, 2)", True),
        ("from torch import chunk as cut", True),
    ],
)
def test_the_byte_filter(text, expected):
    assert may_split(text.encode()) == expected
