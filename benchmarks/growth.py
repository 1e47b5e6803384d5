"""Show that ten times the files, or ten times the record, take at most eleven times the time."""

import json
import subprocess
import tempfile
from collections.abc import Callable
from pathlib import Path

from corpus import BIN
from speed import COLD, report, seconds

THIRDS = "def thirds(x):\n    return {}array_split(x, 3)\n"
HEAD = """import torch
class Head{n}(torch.nn.Module):
    def __init__(self):
        self.parts{n} = 3
    def forward(self, x: torch.Tensor):
        return x.split(self.parts{n}, -1)
"""
Files = dict[str, str]


def beside_a_copied_api(count: int) -> Files:
    files = {"pkg/__init__.py": "".join(f"from pkg import m{n}\n" for n in range(count))}
    for n in range(count):
        files[f"pkg/m{n}.py"] = "x = 1\n" * 200
        files[f"tests/m{n}.py"] = "import numpy as np\n" + THIRDS.format("np.")
    return files


def losing_an_import(count: int) -> Files:
    return {f"m{n}.py": "from numpy import array_split\n" + THIRDS.format("") for n in range(count)}


def with_subclasses(count: int) -> Files:
    files = {f"m{n}.py": HEAD.format(n=n) for n in range(count)}
    heir = "from m{n} import Head{n}\nclass Heir{n}(Head{n}):\n    parts{n} = [1, 2]\n"
    return files | {f"heir{n}.py": heir.format(n=n) for n in range(count)}


def with_a_record(count: int) -> Files:
    call = {"version": 1, "path": "m.py", "text": "f: np.split(x, cuts)", "nth": 0, "count": 1}
    call |= {"library": "numpy", "function": "numpy.split", "axis": 0, "error": None}
    rows = (
        {**call, "shape": [10 + n], "argument": [2, 3, 5 + n + (n == 5 * count - 1)]}
        for n in range(5 * count)
    )
    return {
        "m.py": "import numpy as np\ndef f(x, cuts):\n    return np.split(x, cuts)\n",
        "r.jsonl": "".join(json.dumps(row) + "\n" for row in rows),
        "pyproject.toml": '[tool.split-lint]\nrecord = "r.jsonl"\n',
    }


def timer(folder: Path, files: Files) -> Callable[[], float]:
    for name, text in ({"pyproject.toml": ""} | files).items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text)
    if "pkg/__init__.py" in files:
        vendor = [BIN / "split-lint", "vendor", "pkg/_splits.py"]
        subprocess.run(vendor, cwd=folder, check=True, capture_output=True)
    return lambda: seconds([*COLD, "--jobs", "1"], folder)


def main() -> None:
    print("| work | 10 times | once | ratio | target | |\n|---|---|---|---|---|---|")
    for make in (beside_a_copied_api, losing_an_import, with_subclasses, with_a_record):
        with tempfile.TemporaryDirectory() as folder:
            large, small = (timer(Path(folder, str(n)), make(n)) for n in (2000, 200))
            report(make.__name__.replace("_", " "), 11, 2, large, small)


if __name__ == "__main__":
    main()
