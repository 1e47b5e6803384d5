"""A change that the evaluator does not follow must not leave a false error behind.

Each program with such a change also runs on the real library, to show that it is correct.
"""

import subprocess
import sys

import pytest

from support import lint

HEAD = "import operator\nimport numpy as np\nimport torch\n"
NUMPY_VIEWS = [
    *("a.ravel()", "a.reshape(-1)", "a.T", "a.view()", "a.flat", "a[...]", "a[None][0]"),
    *("a[:].squeeze()", "np.asarray(a)", "np.reshape(a, 2)", "np.ravel(a)", "np.split(a, 1)[0]"),
]
TORCH_VIEWS = [
    *("a.view(-1)", "a.detach()", "a.numpy()", "a.data", "a.long()", "a.contiguous()"),
    *("a.unsqueeze(0)[0]", "a.narrow(0, 0, 2)", "torch.as_tensor(a)", "a.chunk(1)[0]"),
]
WRITES = ["view = {}\nview[0] = 5", "{}[0] = 5"]
RESHAPES = [
    "getattr(x, 't_')()",
    "operator.methodcaller('t_')(x)",
    "torch.Tensor.t_(x)",
    "type(x).transpose_(x, 0, 1)",
    "setattr(x, 'data', torch.ones(4, 7))",
]


def errors(source):
    return [f.code for f in lint(HEAD + source) if f.severity == "error"]


def assert_only_the_change_mends(program, change):
    faulty, mended = program.format("pass"), program.format(change)
    with pytest.raises(RuntimeError):
        exec(HEAD + faulty, {})
    exec(HEAD + mended, {})
    assert errors(faulty) == ["SPL109"]
    assert errors(mended) == []


def assert_no_error_on_changed_numbers(maker, change):
    """An array's numbers count only until it has a name."""
    assert errors(f"torch.split(torch.ones(7), {maker}([2, 2]).tolist())") == ["SPL109"]
    source = f"a = {maker}([2, 2])\n{change}\ntorch.split(torch.ones(7), a.tolist())\n"
    exec(HEAD + source, {})
    assert errors(source) == []


@pytest.mark.parametrize("write", WRITES)
@pytest.mark.parametrize(
    ("maker", "view"),
    [*(("np.array", v) for v in NUMPY_VIEWS), *(("torch.tensor", v) for v in TORCH_VIEWS)],
)
def test_a_write_through_a_view(maker, view, write):
    assert_no_error_on_changed_numbers(maker, write.format(view))


@pytest.mark.parametrize("change", ["a[0].add_(3)", "first, _ = a\nfirst += 3"])
def test_an_item_of_a_tensor_is_a_view(change):
    assert_no_error_on_changed_numbers("torch.tensor", change)


@pytest.mark.parametrize("reshape", RESHAPES)
def test_a_reshape_by_reflection(reshape):
    assert_only_the_change_mends("x = torch.ones(7, 4)\n{}\ntorch.split(x, [2, 2])\n", reshape)


@pytest.mark.parametrize(
    ("replacement", "call"),
    [
        ("np.split = np.array_split", "np.split(np.ones(7), 2)"),
        ("setattr(np, 'split', np.array_split)", "np.split(np.ones(7), 2)"),
        ("torch.Tensor.split = torch.Tensor.tensor_split", "torch.ones(7).split([2, 2])"),
    ],
)
def test_a_library_function_that_is_replaced(replacement, call):
    source = f"{replacement}\n{call}\n"
    # In a process of its own, because it changes the library.
    subprocess.run([sys.executable, "-c", HEAD + source], check=True)
    assert len(errors(f"{call}\n")) == 1
    assert lint(HEAD + source) == []


@pytest.mark.parametrize(
    "change",
    [
        "step = 't' + '_'\ngetattr(x, step)()",
        "key = 'da' + 'ta'\nsetattr(x, key, torch.ones(4, 7))",
        "turn = eval('lambda a: a.t_()')\nturn(x)",
        "turn = eval('lambda box: box[0].t_()')\nturn([x])",
        "turn = eval('lambda a: a.t_()')\ndef later():\n    turn(x)\nlater()",
        "for step in eval('[torch.t, lambda a: a.t_()]'):\n    step(x)",
    ],
)
def test_a_reshape_by_unseen_code(change):
    assert_only_the_change_mends("x = torch.ones(7, 4)\n{}\ntorch.split(x, [2, 2])\n", change)


@pytest.mark.parametrize(
    "change",
    [
        "np.cumsum([2, 3], 0, None, a)",
        "np.array([[1, 2], [1, 3]]).sum(0, None, a)",
        "box = [a]\nbox[0].ravel()[0] = 5",
        "box = dict(a=a)\nbox['a'].ravel()[0] = 5",
        "box = (1, a)\nview = box[1].T\nview[0] = 5",
    ],
)
def test_a_write_by_position_or_through_a_container(change):
    assert_no_error_on_changed_numbers("np.array", change)
