"""Check that the cache and the pool change no finding on the corpus."""

import argparse
import json
import subprocess
import sys
import tempfile

from corpus import BIN, corpus_from_arguments


def main() -> None:
    corpus, _ = corpus_from_arguments(argparse.ArgumentParser(description=__doc__))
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
    sys.exit(not is_same)


if __name__ == "__main__":
    main()
