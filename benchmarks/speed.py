"""Time split-lint beside ruff, flake8 and Python's own start-up, and print the ratios."""

import argparse
import os
import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Sequence
from pathlib import Path

from corpus import BIN, corpus_from_arguments, package

CHECK = [BIN / "split-lint", "check"]
COLD = [*CHECK, "--no-cache"]
Command = Sequence[str | Path]
MODEL = """
class Block{n}(torch.nn.Module):
    def __init__(self, width):
        self.qkv = torch.nn.Linear(width, 3 * width)

    def forward(self, x):
        q, k, v = self.qkv(x).chunk(3, dim=-1)
"""
peak_megabytes = 0.0


def seconds(command: Command, cwd: Path) -> float:
    global peak_megabytes
    start = time.perf_counter()
    # No ruff on PATH, so that `--fix` is timed without another program's work.
    environment = os.environ | {"PATH": os.defpath}
    process = subprocess.Popen(
        command, cwd=cwd, env=environment, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL
    )
    _, status, usage = os.wait4(process.pid, 0)
    elapsed = time.perf_counter() - start
    if os.waitstatus_to_exitcode(status) not in (0, 1):
        sys.exit(f"{command} failed")
    if command[0] == CHECK[0]:
        peak_megabytes = max(peak_megabytes, usage.ru_maxrss / 1024)
    return elapsed


def report(
    work: str, target: float, rounds: int, ours: Callable[[], float], theirs: Callable[[], float]
) -> None:
    """Take turns, so that both sides see the same load, and keep each side's best."""
    a, b = map(min, zip(*((ours(), theirs()) for _ in range(rounds)), strict=True))
    verdict = "met" if a / b <= target else "MISSED"
    print(f"| {work} | {a:.3f} s | {b:.3f} s | {a / b:.2f} | {target} | {verdict} |", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rounds", type=int, default=2, help="runs of each long command")
    corpus, arguments = corpus_from_arguments(parser)
    with tempfile.TemporaryDirectory() as folder:
        measure(corpus, Path(folder), arguments.rounds)
    print(f"\nLargest split-lint process: {peak_megabytes:.0f} MB (target: under 300 MB)")


def measure(corpus: Path, scratch: Path, rounds: int) -> None:
    def timer(*command: str | Path) -> Callable[[], float]:
        return lambda: seconds(command, scratch)

    def fix_a_copy() -> float:
        shutil.rmtree(scratch / "copy", ignore_errors=True)
        return seconds([*COLD, "--fix", shutil.copytree(corpus, scratch / "copy")], scratch)

    print("| work | split-lint | baseline | ratio | target | |\n|---|---|---|---|---|---|")
    ruff = timer(BIN / "ruff", "check", "--isolated", "--no-cache", corpus)
    report("`check`, no cache, against ruff", 4, rounds, timer(*COLD, corpus), ruff)
    alone = timer(*COLD, "--no-follow-imports", corpus)
    report("the same, with `--no-follow-imports`", 3, rounds, alone, ruff)
    seconds([*CHECK, corpus], scratch)
    report("`check`, warm cache, against ruff", 0.25, rounds, timer(*CHECK, corpus), ruff)
    report("`check --fix` against `check`", 2, 1, fix_a_copy, timer(*COLD, corpus))

    flake8 = [sys.executable, Path(__file__).with_name("flake8_without_plugin.py")]
    timm = package(corpus, "timm")
    report(
        "flake8 on timm, with and without",
        1.05,
        rounds,
        timer(BIN / "flake8", timm),
        timer(*flake8, timm),
    )

    (scratch / "plain.py").write_text('words = "a b".split(" ")\n')
    report(
        "no split call, against `python -c pass`",
        7,
        20,
        timer(*COLD, "plain.py"),
        timer(sys.executable, "-c", "pass"),
    )
    model = package(corpus, "transformers") / "models" / "gpt2" / "modeling_gpt2.py"
    imports = timer(sys.executable, "-c", "import libcst, numpy")
    report("GPT-2's file, against importing LibCST and NumPy", 2, 10, timer(*COLD, model), imports)

    for count in (200, 2000):
        (scratch / f"files{count}").mkdir()
        for n in range(count):
            (scratch / f"files{count}" / f"m{n}.py").write_text(
                "import torch\n" + MODEL.format(n=n)
            )
        blocks = "".join(MODEL.format(n=n) for n in range(count))
        (scratch / f"calls{count}.py").write_text(f"import torch\n{blocks}")
    report("2,000 files against 200", 11, 3, timer(*COLD, "files2000"), timer(*COLD, "files200"))
    report(
        "2,000 calls in a file against 200",
        11,
        3,
        timer(*COLD, "calls2000.py"),
        timer(*COLD, "calls200.py"),
    )


if __name__ == "__main__":
    main()
