"""The evaluator on its own: a snippet, and the value that its last expression gives."""

import pytest

from split_lint.analysis.domain.values import Array, Int, Items, Text, Unknown
from support import value_of


def shown(value):
    """`[2, 3]` is a list, `<2, ?>` an array's shape, and `<..., 3>` one of unknown rank."""
    match value:
        case Int():
            return str(value.expr)
        case Text():
            return repr(value.text)
        case Items(items=None):
            return "[...]"
        case Items():
            return f"[{', '.join(map(shown, value.items))}]"
        case Array():
            lead = ["..."] if value.shape.rank is None else []
            dims = [str(dim) if "shape[" not in str(dim) else "?" for dim in value.shape.dims]
            return f"<{', '.join(lead + dims)}>"
    return "unknown" if isinstance(value, Unknown) else type(value).__name__


@pytest.mark.parametrize(
    ("snippet", "expected"),
    [
        ("2 * n + n", "3 * n"),
        ("(4 * n) // 2", "2 * n"),
        ("int(7 / 2)", "3"),
        ("math.ceil(7 / 2)", "4"),
        ("[n] * 2 + [1]", "[n, n, 1]"),
        ("a, *b = 1, 2, 3; a", "1"),
        ("sum([n, n, 2])", "2 * n + 2"),
        ("{'a': 4}['a']", "4"),
        ("['a' 'b']", "['ab']"),
        ("list(range(1, 7, 2))", "[1, 3, 5]"),
        ("k = 2 if x else 2; k", "2"),
        ("k = 2 if x else 3; k", "k"),
        ("k = 2\nfor _ in x:\n    k = 3\nk", "unknown"),
        ("k = 2\n[k for k in x]\nk", "2"),
        ("k = 2\ntry:\n    k = 3\n    x()\nexcept KeyError:\n    pass\nk", "unknown"),
        ("a = [1, 2]; b = a; b.append(3); a", "[...]"),
        ("a = [1, 2]; len(a); a", "[1, 2]"),
        ("a = [1, 2]; x(a); a", "[...]"),
        ("def twice(k):\n    'Doubles.'\n    pass\n    return 2 * k\ntwice(n)", "2 * n"),
        ("np.zeros((n, 6)).T", "<6, n>"),
        ("np.zeros((2, 3, 4))[:, 0, None]", "<2, 1, 4>"),
        ("np.zeros((n, 6)).reshape(-1, 2)", "<3 * n, 2>"),
        ("np.zeros((2, 1)) + np.zeros(3)", "<2, 3>"),
        ("np.zeros((2, 3)) @ np.zeros((3, n))", "<2, n>"),
        ("torch.cat([torch.ones(n, 2), torch.ones(3, 2)])", "<n + 3, 2>"),
        ("torch.stack([torch.ones(2)] * 3, dim=1)", "<2, 3>"),
        ("torch.ones(2, 3).sum(0, keepdim=True)", "<1, 3>"),
        ("torch.nn.Linear(3, n)(x)", "<..., n>"),
        ("torch.ones(5).chunk(2)", "[<3>, <2>]"),
        ("x.view(*x.shape[:-1], n, 4)", "<..., n, 4>"),
        ("x.view(2, *y.shape[1:], n, 4)", "<..., n, 4>"),
        ("a = torch.ones(2, 3); a.t_(); a", "<...>"),
        # The same name, and another meaning.
        ("np.random.power(3, (2, 2))", "<...>"),
        ("keras.ops.ones((3, 5)).transpose(0, 1)", "<...>"),
        ("import paddle; paddle.ones((2, 3)).tile(2, 1)", "<...>"),
        # An argument of a type that the row does not model.
        ("x.reshape(x + y)", "<..., x + y>"),
        ("np.zeros(x)", "<...>"),
        ("np.array([(1, 2)], dtype=x)", "<...>"),
        ("np.array([(1, 2)], dtype=int)", "<1, 2>"),
        ("torch.tensor([torch.ones(1)])", "<...>"),
        ("keras.layers.Dense(4, 'relu')(x)", "<..., 4>"),
        ("keras.layers.Dense(4, y)(x)", "<...>"),
        ("keras.layers.Conv1D(4, 1, activation='glu')(x)", "<...>"),
    ],
)
def test_a_snippet_gives_its_value(snippet, expected):
    assert shown(value_of(snippet)) == expected
