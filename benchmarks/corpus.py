"""The benchmark corpus: the Python files of ten pinned packages. It is never committed."""

import argparse
import subprocess
import sys
import sysconfig
import tempfile
import zipfile
from pathlib import Path

BIN = Path(sysconfig.get_path("scripts"))


def corpus_from_arguments(parser: argparse.ArgumentParser) -> tuple[Path, argparse.Namespace]:
    """The corpus' folder, downloaded if need be, and the other arguments."""
    default = Path(tempfile.gettempdir()) / "split-lint-corpus"
    parser.add_argument("--corpus", type=Path, default=default, help=f"(default: {default})")
    arguments = parser.parse_args()
    for requirement in Path(__file__).with_name("corpus.txt").read_text().split():
        target = arguments.corpus / requirement.replace("==", "-")
        if not target.exists():
            _unpack(requirement, target)
    return arguments.corpus.resolve(), arguments


def package(corpus: Path, name: str) -> Path:
    return next(corpus.glob(f"{name}-*")) / name


def _unpack(requirement: str, target: Path) -> None:
    with tempfile.TemporaryDirectory() as folder:
        options = ["--quiet", "--no-deps", "--only-binary", ":all:", "--dest", folder]
        subprocess.run([sys.executable, "-m", "pip", "download", *options, requirement], check=True)
        with zipfile.ZipFile(next(Path(folder).glob("*.whl"))) as wheel:
            wheel.extractall(target, [name for name in wheel.namelist() if name.endswith(".py")])
