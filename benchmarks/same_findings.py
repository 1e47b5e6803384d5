"""Check that pruning, the cache and the pool change no finding on the corpus."""

import argparse
import json
import subprocess
import sys
import tempfile
from multiprocessing import Pool
from pathlib import Path

from corpus import BIN, corpus_from_arguments

from split_lint.engine.examination import examine
from split_lint.rules import rule_modules
from split_lint.run.memory import without_collection
from split_lint.settings import Settings
from split_lint.source.document import Document
from split_lint.source.prefilter import may_split

# Pruning keeps more when hazards are on, so both ways are checked.
MODES = (Settings(), Settings(codes=tuple(rule_modules())))


def pruning_matters(path: Path) -> bool:
    document = Document.decode(path.read_bytes())
    with without_collection():
        return any(
            examine(document, str(path), settings).findings
            != examine(document, str(path), settings, pruning=False).findings
            for settings in MODES
        )


def main() -> None:
    corpus, _ = corpus_from_arguments(argparse.ArgumentParser(description=__doc__))
    files = [path for path in sorted(corpus.rglob("*.py")) if may_split(path.read_bytes())]
    with Pool() as pool:
        changed = [
            str(path)
            for path, matters in zip(files, pool.map(pruning_matters, files, 4), strict=True)
            if matters
        ]
    print(
        f"Pruning changes the findings of {len(changed)} of {len(files)} files.", *changed, sep="\n"
    )
    with tempfile.TemporaryDirectory() as folder:
        line = [BIN / "split-lint", "check", "--exit-zero", "--output-format", "json", corpus]
        modes = (["--no-cache", "--jobs", "1"], [], [])
        outputs = [
            subprocess.run([*line, *mode], cwd=folder, capture_output=True, check=True).stdout
            for mode in modes
        ]
    is_same = len(set(outputs)) == 1
    print(
        f"One process, the pool and a warm cache {'agree' if is_same else 'DISAGREE'} on "
        f"{len(json.loads(outputs[0]))} findings."
    )
    sys.exit(bool(changed) or not is_same)


if __name__ == "__main__":
    main()
