"""Small generated programs, run on the real libraries and compared with the evaluator's claims."""

import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st
from libraries import IMPORTS, run

from support import calls, lint

SMALL = st.integers(1, 4)
AXIS = st.integers(-2, 1)
SHARED = [
    "x = x[{i}:]",
    "x = x[:, ::{n}]",
    "x = x[..., :-{i}]",
    "x = x[None][0]",
    "x = x * 2 + {m}.ones(({n}, 1, 1))[0]",
    "x = x @ {m}.ones((x.shape[1], {n}))",
    "x = {m}.zeros((n + {n}, {k}))",
    "x = {m}.reshape(x, (-1, 1))",
    "x = {m}.stack([x, x], {axis})[0]",
    "n = x.shape[{axis}]",
    "n = n * {n} // {k} + 1",
    "n = len(sizes)",
    "sizes = [n, {n}]",
    "sizes = sizes + [{n}]",
    "sizes = [{n}] * {k}",
    "sizes = sizes[:-1] + [x.shape[{axis}] - sum(sizes[:-1])]",
]
OWN = {
    "numpy": [
        "x = x.T",
        "x = np.concatenate([x, x], {axis})",
        "x = x.sum({axis}, keepdims=True)",
        "x = np.array_split(x, {n}, {axis})[-1]",
        "x = np.tile(x, ({n}, 1))",
    ],
    "torch": [
        "x = x.transpose(0, 1)",
        "x = torch.cat((x, x), dim={axis})",
        "x = x.sum({axis}).unsqueeze({axis})",
        "x = x.split({n}, {axis})[-1]",
        "x = x.flatten().view(1, -1).relu()",
        "x = x.repeat({n}, 1)",
        "x = x[None].unbind(0)[0]",
    ],
    "tensorflow": [
        "x = tf.transpose(x)",
        "x = tf.concat([x, x], {axis})",
        "x = tf.expand_dims(tf.reduce_sum(x, {axis}), 0)",
        "x = tf.nn.relu(tf.tile(x, [{n}, 1]))",
    ],
}
MUTATIONS = [
    "sizes.append({n})",
    "sizes[0] = {n}",
    "alias = sizes; alias.append({n})",
    "sizes += [{n}]",
    "grow(sizes)",
    "n += {n}",
    "bump()",
    "box = [sizes]; box[0].append({n})",
]
OWN_MUTATIONS = {
    "numpy": ["x = x.copy(); y = x; y.resize(({n}, {k}), refcheck=False)"],
    "torch": [
        "y = x; y.t_()",
        "x.transpose_(0, 1)",
        # Only the last axes are known after these.
        "x = x.reshape(*x.shape[:flag], -1, {n})",
        "x = x.reshape(x.shape[:flag] + ({n}, -1))",
    ],
    "tensorflow": [],
}
SPLITS = {
    "numpy": ["np.split(x, {amount}, {axis})", "np.array_split(x, {amount}, axis={axis})"],
    "torch": [
        "torch.split(x, {amount}, {axis})",
        "x.split({amount}, dim={axis})",
        "x.chunk({amount}, {axis})",
        "torch.tensor_split(x, {amount}, {axis})",
    ],
    "tensorflow": ["tf.split(x, {amount}, {axis})"],
}
MODULES = {"numpy": "np", "torch": "torch", "tensorflow": "tf"}
HELPERS = "def grow(items):\n    items.append(1)\ndef bump():\n    global n\n    n += 1\n"


@st.composite
def programs(draw, library, straight):
    def line():
        templates = (
            SHARED + OWN[library] + ([] if straight else (MUTATIONS + OWN_MUTATIONS[library]))
        )
        numbers = {
            "n": draw(SMALL),
            "k": draw(SMALL),
            "i": draw(st.integers(1, 2)),
            "axis": draw(AXIS),
        }
        return draw(st.sampled_from(templates)).format(m=MODULES[library], **numbers)

    def block():
        forms = [
            "{}",
            "{}",
            "if flag:\n    {}",
            "if not flag:\n    {}\nelse:\n    {}",
            "for _ in range(2):\n    {}\n    {}",
            "if n > 2:\n    {}",
            "try:\n    {}\n    1 // flag\n    {}\nexcept ZeroDivisionError:\n    pass",
        ]
        form = "{}" if straight else draw(st.sampled_from(forms))
        return form.format(*(line() for _ in range(form.count("{}"))))

    start = (
        f"x = {MODULES[library]}.ones(({draw(st.integers(3, 9))}, {draw(st.integers(3, 9))}))\n"
        f"n = {draw(SMALL)}\nsizes = [1, {draw(SMALL)}]"
    )
    body = "\n".join([start, *(block() for _ in range(draw(st.integers(0, 5))))])
    amount, axis = (
        draw(st.sampled_from(["n", "sizes", "0", "1", "2", "3", "[2, 3]"])),
        draw(st.integers(-3, 2)),
    )
    split = draw(st.sampled_from(SPLITS[library])).format(amount=amount, axis=axis)
    target = draw(st.sampled_from(["pieces", "pieces", "a, b", "a, b, c", "a, b, *c"]))
    helpers = HELPERS if "grow" in body or "bump" in body else ""
    return (
        f"{IMPORTS[library]}\nflag = int('{draw(st.integers(0, 1))}'.strip())\n{helpers}{body}\n",
        f"{target} = {split}\n",
        axis,
    )


def compare(program):
    """Whether the split really fails, and whether it is reported as certain to."""
    before, split, axis = program
    try:
        namespace = run(before)
    except Exception:
        assume(False)
    source = before + split
    found = [call for call in calls(source) if call.site.start >= len(before)]
    claimed = found[0].length if found else None
    if claimed is not None and claimed.value is not None:
        assert claimed.value == namespace["x"].shape[axis]
    findings = lint(source)
    # Only a loop or a `try` can leave nothing that shows a method's receiver to be an array.
    assert found or ("= x." in split and ("for _" in before or "try:" in before))
    # A count that divides, and two halves, are all that need no note.
    is_reported = any(finding.start.row == source.count("\n") for finding in findings)
    assert is_reported or not found or found[0].has_remainder_policy
    errors = [f.start.row for f in findings if f.code < "SPL2"]
    assert set(errors) <= {source.count("\n")}
    try:
        exec(split, namespace)
    except Exception:
        return True, bool(errors)
    return False, bool(errors)


@pytest.mark.parametrize("library", MODULES)
@settings(max_examples=settings().max_examples * 2)
@given(data=st.data())
def test_every_claim_is_true(library, data):
    fails, reported = compare(data.draw(programs(library, straight=False)))
    assert fails or not reported


@pytest.mark.parametrize("library", MODULES)
@settings(max_examples=settings().max_examples * 2)
@given(data=st.data())
def test_every_failure_in_straight_code_is_reported(library, data):
    fails, reported = compare(data.draw(programs(library, straight=True)))
    assert fails == reported
