"""Fix copies of real packages, and show that their models compute bit-identical results.

Needs the `frameworks` extra, and `pip install -r benchmarks/requirements.txt`.
"""

import argparse
import json
import os
import shutil
import subprocess
import sys
import tempfile
from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from corpus import BIN, corpus_from_arguments, package

PACKAGES = ("transformers", "kornia", "keras", "mlx_lm")
SUITES = [
    ("transformers", ""),
    ("kornia", ""),
    ("keras", "jax"),
    ("keras", "torch"),
    ("keras", "tensorflow"),
    ("mlx_lm", ""),
]
STYLES = ("api", "native")


def fixed_copy(corpus: Path, folder: Path, style: str | None) -> dict[str, list[int]]:
    """Copy the packages and fix them. Returns the rows of the rewritten calls, by file."""
    for name in PACKAGES:
        source = package(corpus, name).parent
        shutil.copytree(source, folder, dirs_exist_ok=True)
    if style is None:
        return {}

    line = [BIN / "split-lint", "check", "--quiet", "--exit-zero", "--fix", "--fix-style", style]
    subprocess.run(line, cwd=folder, stdout=subprocess.DEVNULL, check=True)
    line = [BIN / "split-lint", "list", "--output-format", "json"]
    rows: dict[str, list[int]] = {}
    for call in json.loads(subprocess.run(line, cwd=folder, capture_output=True).stdout):
        file, first, last = Path(call["filename"]), call["location"], call["end_location"]
        original = folder.with_name("original") / file.relative_to(folder)
        text = "".join(file.read_text().splitlines(True)[first["row"] - 1 : last["row"]])
        if text not in original.read_text():
            rows.setdefault(str(file), []).append(first["row"])
    return rows


def run_suite(
    folder: Path, suite: str, backend: str, rows: dict[str, list[int]], prefix: Sequence[Any] = ()
) -> dict[str, tuple[str, int]]:
    """Each model's digest, and how many rewritten calls it ran."""
    (folder / "rows.json").write_text(json.dumps(rows))
    environment = os.environ | {"PYTHONPATH": str(folder), "KERAS_BACKEND": backend or "jax"}
    script = Path(__file__).with_name("model_suites.py")
    done = subprocess.run(
        [*prefix, sys.executable, script, suite, folder / "rows.json"],
        cwd=folder,
        env=environment,
        capture_output=True,
        text=True,
        check=False,
    )
    if done.returncode:
        sys.exit(f"{suite} failed in {folder.name}:\n{done.stderr[-3000:]}")
    return dict(json.loads(done.stdout.splitlines()[-1]))


def main() -> None:
    corpus, _ = corpus_from_arguments(argparse.ArgumentParser(description=__doc__))
    failed, total = False, Counter()
    with tempfile.TemporaryDirectory() as scratch:
        folders = {
            style: Path(scratch).resolve() / (style or "original") for style in (None, *STYLES)
        }
        rows = {style: fixed_copy(corpus, folder, style) for style, folder in folders.items()}
        print("| model | api | native |\n|---|---|---|")
        for suite, backend in SUITES:
            results = {
                style: run_suite(folder, suite, backend, rows[style])
                for style, folder in folders.items()
            }
            for model, (digest, _) in results[None].items():
                same = [results[style][model][0] == digest for style in STYLES]
                ran = [results[style][model][1] for style in STYLES]
                cells = [
                    f"{'identical' if ok else 'DIFFERENT'}, {n} rewritten calls ran"
                    for ok, n in zip(same, ran, strict=True)
                ]
                print(f"| {suite} {model} {backend} | {' | '.join(cells)} |", flush=True)
                failed |= not all(same)
                total.update(dict(zip(STYLES, ran, strict=True)))
    # A model may hold only calls that need no fix, but each style must have been put to the test.
    sys.exit(failed or not all(total[style] for style in STYLES))


if __name__ == "__main__":
    main()
