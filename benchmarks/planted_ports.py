"""Plant mistakes in mlx-lm's models, and count those that `diagnose` locates or brackets.

The test only prints the difference from transformers' model.

Needs the `frameworks` extra, and `pip install -r benchmarks/requirements.txt`.
"""

import os
import re
import shutil
import statistics
import subprocess
import sys
import tempfile
from importlib.util import find_spec
from pathlib import Path

from corpus import BIN

# A model, what is wrong, and the text before and after.
MISTAKES = [
    ("gpt2", "keys and values swapped", "keys, values = mx.split", "values, keys = mx.split"),
    (
        "gpt2",
        "queries and keys swapped",
        "queries, keys, values = mx.s",
        "keys, queries, values = mx.s",
    ),
    (
        "gpt2",
        "blocks cut head by head",
        "mx.split(qkv, 3, axis=-1)",
        "mx.split(qkv.reshape(B, L, self.n_head, -1), 3, axis=-1)",
    ),
    ("gpt_neox", "keys and values swapped", "keys, values = [x.", "values, keys = [x."),
    ("gpt_neox", "names rotated", "queries, keys, values = [x.", "values, queries, keys = [x."),
    (
        "gpt_neox",
        "heads cut as blocks",
        "qkv.split(3, -1)",
        "[y.reshape(B, L, -1, self.head_dim) for y in qkv.reshape(B, L, -1).split(3, -1)]",
    ),
    ("phi3", "keys and values swapped", "keys, values = mx.split", "values, keys = mx.split"),
    ("phi3", "gate and value swapped", "gate, x = mx.split", "x, gate = mx.split"),
    (
        "phi3",
        "halves taken as interleaved",
        "mx.split(x, 2, axis=-1)",
        "[y[..., 0] for y in mx.split(x.reshape(*x.shape[:-1], -1, 2), 2, axis=-1)]",
    ),
    ("mamba", "gate and value swapped", "x, z = xz.split", "z, x = xz.split"),
    ("mamba", "B and C swapped", "delta, B, C = mx.split", "delta, C, B = mx.split"),
    (
        "mamba",
        "the time step taken from the end",
        "delta, B, C = mx.split(\n            deltaBC,\n"
        "            [self.time_step_rank, self.time_step_rank + self.ssm_state_size]",
        "B, C, delta = mx.split(deltaBC, [self.ssm_state_size, 2 * self.ssm_state_size]",
    ),
    ("mamba2", "B and C swapped", "hidden_states, B, C = mx.s", "hidden_states, C, B = mx.s"),
]
# Mistakes at no split: a model, what is wrong, the text before and after, and the true bracket.
# Each end of that is some text of a split's line, and which call of the line it is.
PHI_QKV, PHI_MLP = "values = mx.split", "gate, x = mx.split"
MAMBA_IN, MAMBA_CONV = "dt = mx.split", "B, C = mx.split"
ELSEWHERE = [
    (
        "phi3",
        "eps of the first norm",
        "input_layernorm = nn.RMSNorm(args.hidden_size, eps=args.rms_norm_eps",
        "input_layernorm = nn.RMSNorm(args.hidden_size, eps=1e-3",
        [(PHI_QKV, 1)],
    ),
    (
        "phi3",
        "eps of the second norm",
        "            args.hidden_size, eps=args.rms_norm_eps",
        "            args.hidden_size, eps=1e-3",
        [(PHI_QKV, 1), (PHI_MLP, 1)],
    ),
    ("phi3", "gelu for silu", "swiglu(gate, x)", "nn.gelu(gate) * x", [(PHI_MLP, 1), (PHI_QKV, 2)]),
    (
        "mamba2",
        "eps of the gated norm",
        "self.intermediate_size, eps=args.layer_norm_epsilon",
        "self.intermediate_size, eps=1e-3",
        [(MAMBA_CONV, 1), (MAMBA_IN, 2)],
    ),
    ("mamba2", "gelu for silu", "nn.silu(conv", "nn.gelu(conv", [(MAMBA_IN, 1), (MAMBA_CONV, 1)]),
]


def installed(package: str) -> Path:
    return Path(find_spec(package).origin).parent


def diagnose(folder: Path, model: str) -> subprocess.CompletedProcess[str]:
    old = installed("transformers") / "models" / model / f"modeling_{model}.py"
    test = [sys.executable, Path(__file__).with_name("port_parity.py"), model]
    return subprocess.run(
        [BIN / "split-lint", "diagnose", old, f"mlx_lm/models/{model}.py", "--", *test],
        cwd=folder,
        env=os.environ | {"PYTHONPATH": str(folder)},
        capture_output=True,
        text=True,
        check=False,
    )


def diagnose_planted(folder: Path, model: str, right: str, wrong: str) -> tuple[str, str, int]:
    """The file as it was, the output, and the number of runs."""
    file = folder / "mlx_lm" / "models" / f"{model}.py"
    source = file.read_text()
    before, after = source.split(right)
    file.write_text(before + wrong + after)
    output = diagnose(folder, model).stdout
    file.write_text(source)
    runs = re.search(r"after (\d+) run", output)
    return source, output, int(runs[1]) if runs else 0


def row_of(source: str, text: str) -> int:
    return source[: source.index(text)].count("\n") + 1


def runs_to_locate(folder: Path, model: str, right: str, wrong: str) -> int | None:
    """None where no line is blamed. Exits where a wrong one is."""
    source, output, runs = diagnose_planted(folder, model, right, wrong)
    found = re.search(r"^culprit: .*\n +--> .*:(\d+):\d+$", output, re.MULTILINE)
    if found and int(found[1]) != row_of(source, right):
        sys.exit(f"a wrong line was blamed:\n{output}")
    return runs if found else None


def runs_to_bracket(folder: Path, model: str, right: str, wrong: str, ends: list) -> int | None:
    """None where the bracket is not the true one."""
    source, output, runs = diagnose_planted(folder, model, right, wrong)
    found = re.findall(r"^suspect: .* call (\d+) .*\n +--> .*:(\d+):\d+$", output, re.MULTILINE)
    wanted = [(str(nth), str(row_of(source, text))) for text, nth in ends]
    return runs if found == wanted else None


def main() -> None:
    located = []
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        shutil.copytree(installed("mlx_lm"), folder / "mlx_lm")
        for model in dict.fromkeys(mistake[0] for mistake in MISTAKES):
            if (done := diagnose(folder, model)).returncode:
                sys.exit(f"the correct {model} fails its test:\n{done.stdout}{done.stderr}")
        print("| model | mistake | runs |\n|---|---|---|")
        for model, name, right, wrong in MISTAKES:
            runs = runs_to_locate(folder, model, right, wrong)
            located += filter(None, [runs])
            print(f"| {model} | {name} | {runs or 'not located'} |", flush=True)
        for model, name, *mistake in ELSEWHERE:
            runs = runs_to_bracket(folder, model, *mistake)
            print(f"| {model} | {name} (a bracket) | {runs or 'not the true one'} |", flush=True)
    median = statistics.median(located or [0])
    print(f"\nLocated {len(located)} of {len(MISTAKES)}, in a median of {median:g} runs.")


if __name__ == "__main__":
    main()
