"""Compare a parity test's peak memory alone and under `diagnose`, with one array of 96 MB."""

import subprocess
import sys
import tempfile
from pathlib import Path

from corpus import BIN

MODELS = {
    "numpy": "import numpy as np\ndef model(x):\n    a, b = np.split(x, 2, -1)\n",
    "torch": "import torch\ndef model(x):\n    a, b = torch.from_numpy(x).chunk(2, -1)\n",
}
TEST = """import resource, numpy as np, old, new
x = np.random.default_rng(0).standard_normal((6000, 4000), dtype="float32")
print(abs(old.model(x) - new.model(x)))
with open("peak", "w") as file:
    print(resource.getrusage(resource.RUSAGE_SELF).ru_maxrss, file=file)
"""


def peak(folder: Path, *before: object) -> int:
    command = [*before, sys.executable, "test.py"]
    subprocess.run(command, cwd=folder, capture_output=True, check=True)
    return int((folder / "peak").read_text())


def main() -> None:
    for library, model in MODELS.items():
        with tempfile.TemporaryDirectory() as scratch:
            folder = Path(scratch)
            for side in ("old", "new"):
                (folder / f"{side}.py").write_text(f"{model}    return float(a.max() * b.max())\n")
            (folder / "test.py").write_text(TEST)
            watched = peak(folder, BIN / "split-lint", "diagnose", "old.py", "new.py", "--")
            print(f"{library}: {watched / peak(folder):.2f} times the test's own peak")


if __name__ == "__main__":
    main()
