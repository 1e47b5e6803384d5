"""Plant mistakes at the splits of mlx-lm's models, and count those that `diagnose` locates.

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


def runs_to_locate(folder: Path, model: str, right: str, wrong: str) -> int | None:
    """None where no line is blamed. Exits where a wrong one is."""
    file = folder / "mlx_lm" / "models" / f"{model}.py"
    source = file.read_text()
    before, after = source.split(right)
    file.write_text(before + wrong + after)
    output = diagnose(folder, model).stdout
    file.write_text(source)
    found = re.search(r"^culprit: .*\n +--> .*:(\d+):\d+$", output, re.MULTILINE)
    if found and int(found[1]) != before.count("\n") + 1:
        sys.exit(f"a wrong line was blamed:\n{output}")
    return int(re.search(r"after (\d+) run", output)[1]) if found else None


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
    median = statistics.median(located or [0])
    print(f"\nLocated {len(located)} of {len(MISTAKES)}, in a median of {median:g} runs.")


if __name__ == "__main__":
    main()
