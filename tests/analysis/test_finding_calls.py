"""Calls are found wherever they stand and however they are written, each in its place."""

import pytest

from split_lint.source.prefilter import may_split
from support import calls, clean, codes, fixed, lint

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
def test_a_fault_is_found(name):
    findings = lint(HEAD + clean(NEEDS_ARGUMENTS[name]))
    assert [finding.severity != "note" for finding in findings] == [True]


CALL = "np.split(np.ones(8), 2)"
NEWER = "type Rows = list[int]\n"


@pytest.mark.parametrize("first_line", ["", NEWER])
@pytest.mark.parametrize(
    "statement",
    [
        'text = f"""\u00e9\n  {len("ab")}\n    {CALL}\n"""',
        "text = ('\u65e5' f'{1}'\n    f'{2:{len(CALL)}}')",
        'text = f"{ {"a": CALL}["a"]!r:>{4}}{1}"',
        'text = f"{\n    CALL  # why\n}"',
        'text = t"\u00e9{CALL}{2}"',
        "def f[\n    T: int,\n](x=CALL): ...",
        "class A[T]: x = CALL",
        "class A[T](*CALL): ...",
        "try: 1\nexcept KeyError, OSError,: CALL",
        "rows = [*row for row in CALL]",
        "print(sep='', *CALL)",
        "x = (yield CALL) if (CALL_FREE := 1) else 2",
        "with open('a') as f, g(CALL): pass",
    ],
)
def test_a_call_is_found_in_its_place(statement, first_line):
    source = HEAD + first_line + statement.replace("CALL_", "_").replace("CALL", CALL) + "\n"
    assert [(call.site.start, call.site.text) for call in calls(source)] == [
        (source.index(CALL), CALL)
    ]


def test_newer_syntax_keeps_its_meaning():
    guarded = "try:\n    np.split(np.ones(7), 2)\nexcept KeyError, {}:\n    pass\n"
    assert codes(HEAD + guarded.format("OSError")) == ["SPL108"]
    assert codes(HEAD + guarded.format("ValueError")) == []
    flattened = "torch.split(torch.ones(4), [*row for row in [[2, 2]]])[1]\n"
    assert codes(HEAD + flattened) == ["SPL302"]


def test_nothing_is_rewritten_inside_a_template():
    source = f"{HEAD}text = t'{{{CALL}}}'\n"
    assert fixed(source, unsafe=True) == source
    assert fixed(source.replace("t'", "f'")) != source.replace("t'", "f'")


def test_a_module_s_names_have_the_values_of_their_own_time():
    source = "a = 7\nb = a\na = 8\ndef f():\n    a\n    return np.split(np.ones(b), 2)\n"
    assert codes(HEAD + source) == ["SPL108"]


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


@pytest.mark.parametrize(
    ("body", "is_found"),
    [
        ("return x.transpose([0, 2, 1]).split(n)", True),
        ("y = x.sum()\n    return x.split(n, 1)", True),
        ("y = x.reshape([-1])\n    return x.chunk(n)", True),
        ("return x.split(n, 1)", False),
        ("return [piece.sum() for piece in x.split(n, 1)]", False),
    ],
)
def test_a_vague_method_call_needs_a_receiver_that_is_an_array(body, is_found):
    assert bool(calls(f"import importlib, paddle\ndef f(x, n):\n    {body}\n")) == is_found
