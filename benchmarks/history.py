"""`check --since` on real history: an older release is committed, and a newer one put over it.

    python benchmarks/history.py OLD_FOLDER NEW_FOLDER [OLD_FOLDER NEW_FOLDER ...]

It prints each SPL5, to be read, and counts the calls that were paired in files that changed.
"""

import json
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

PROGRAM = Path(sys.executable).with_name("split-lint")


def items(folder, *arguments):
    line = [PROGRAM, *arguments, "--output-format", "json"]
    return json.loads(subprocess.run(line, cwd=folder, capture_output=True).stdout)


def commit(folder):
    identity = "-c", "user.name=a", "-c", "user.email=a@example.org", "-c", "gc.auto=0"
    for words in ("init", "-q"), ("add", "-Af"), (*identity, "commit", "-qm", "release"):
        subprocess.run(["git", *words], cwd=folder, check=True)


def measure(old, new):
    with tempfile.TemporaryDirectory() as scratch:
        folder = shutil.copytree(old, Path(scratch, "project"))
        commit(folder)
        for entry in folder.glob("[!.]*"):
            shutil.rmtree(entry) if entry.is_dir() else entry.unlink()
        shutil.copytree(new, folder, dirs_exist_ok=True)
        found = items(folder, "check", "--no-cache", "--since", "HEAD", "--select", "SPL5")
        commit(folder)
        pairs = [
            row for row in items(folder, "compare", "HEAD~", "HEAD") if row["old"] and row["new"]
        ]
        for item in found:
            path = Path(item["filename"]).relative_to(folder)
            print(f"{path}:{item['location']['row']} {item['code']} {item['message']}")
            print("   ", item["help"].splitlines()[0])
    rewritten = sum(row["old"]["text"] != row["new"]["text"] for row in pairs)
    print(f"{Path(new).name}: {len(found)} SPL5; {len(pairs)} calls paired, {rewritten} rewritten")


if __name__ == "__main__":
    for old, new in zip(sys.argv[1::2], sys.argv[2::2], strict=True):
        measure(old, new)
