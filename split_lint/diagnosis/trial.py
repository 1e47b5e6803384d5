"""One run of the parity test, and the split calls that it made."""

from __future__ import annotations

import json
import os
import re
import subprocess
import tempfile
import time
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from split_lint.finding import UsageError
from split_lint.record import launch
from split_lint.record.fingerprints import Fingerprint
from split_lint.record.probe import unstacks
from split_lint.record.recuts import Recut
from split_lint.run.recording import copies_of_api

# Values cannot be read inside compiled code.
_SWITCHES = {
    "JAX_DISABLE_JIT": "1",
    "MLX_DISABLE_COMPILE": "1",
    "NUMBA_DISABLE_JIT": "1",
    "PYTORCH_JIT": "0",
    "TORCHDYNAMO_DISABLE": "1",
    "PYTHONDONTWRITEBYTECODE": "1",
}
_EXCEPTION = re.compile(
    r"^(?:E +)?((?:\w+\.)*\w*(?:Error|Exception|Interrupt))\b:?.*", re.MULTILINE
)
_FAILURES = ("AssertionError", "Failed")


class Site(NamedTuple):
    """Columns count bytes from 0, as in `ast`."""

    path: str
    row: int
    column: int
    end_row: int
    end_column: int


class Call(NamedTuple):
    site: Site
    function: str
    shape: tuple[int, ...]
    axis: int | None
    given: Fingerprint
    pieces: tuple[Fingerprint, ...]
    dtype: str

    @property
    def drops_axis(self) -> bool:
        return unstacks(self.function, self.shape, self.axis, len(self.pieces))

    @property
    def is_half(self) -> bool:
        return "float16" in self.dtype

    @property
    def lengths(self) -> list[int]:
        length = self.shape[self.axis] if self.axis is not None else self.given.size
        return [piece.size * length // max(self.given.size, 1) for piece in self.pieces]


@dataclass
class Trial:
    passed: bool
    # How it ended, where that was not by finding a difference.
    crash: str | None
    seconds: float
    old: list[Call] = field(default_factory=list)
    new: list[Call] = field(default_factory=list)
    # The sides whose files ran.
    entered: set[str] = field(default_factory=set)
    # The calls whose values could not be read, with the error.
    unread: dict[Site, str] = field(default_factory=dict)
    # The cut that was found to give the pieces that were asked for.
    recut: Recut | None = None


class ParityTest:
    def __init__(self, command: list[str], old: str, new: str) -> None:
        self._command = command
        self._sides = {"old": os.path.realpath(old), "new": os.path.realpath(new)}
        self._copies = sorted({name for top in (old, new) for name in copies_of_api(top)})
        self.runs = 0

    def run(self, change: dict[str, Any] | None = None, patience: float | None = None) -> Trial:
        """`change` names a site, and what to do to its pieces. See `record/probe.py`."""
        self.runs += 1
        with tempfile.TemporaryDirectory(prefix="split-lint-") as folder:
            path = os.path.join(folder, "calls.jsonl")
            launch.open_record(path)
            targets = [*launch.targets(), *launch.unstacking_targets()]
            plan = launch.variables(
                path, folder, self._copies, sides=self._sides, change=change, targets=targets
            )
            trial = self._execute(os.environ | _SWITCHES | plan, patience)
            with open(path, encoding="utf-8") as file:
                for line in file:
                    _take(trial, json.loads(line) if line.endswith("\n") else {})
        read = {call.site for call in (*trial.old, *trial.new)}
        trial.unread = {site: why for site, why in trial.unread.items() if site not in read}
        return trial

    def _execute(self, environment: dict[str, str], patience: float | None) -> Trial:
        start = time.monotonic()
        try:
            done = subprocess.run(
                self._command,
                env=environment,
                stdin=subprocess.DEVNULL,
                stdout=subprocess.PIPE,
                stderr=subprocess.STDOUT,
                timeout=patience,
                check=False,
            )
        except subprocess.TimeoutExpired:
            return Trial(False, "it took too long", time.monotonic() - start)
        except OSError as error:
            raise UsageError(f"cannot run {self._command[0]}: {error.strerror}") from None
        crash = _crash(done.returncode, done.stdout.decode(errors="replace"))
        return Trial(done.returncode == 0, crash, time.monotonic() - start)


def _crash(status: int, output: str) -> str | None:
    if status <= 0:
        return f"signal {-status} ended it" if status else None
    errors = list(_EXCEPTION.finditer(output))
    is_raised = "Traceback (most recent call last)" in output or "\nE  " in output
    if is_raised and errors and not errors[-1][1].endswith(_FAILURES):
        return errors[-1][0].removeprefix("E ").strip()[:200]
    lines = output.strip().splitlines() or [""]
    # Python could not find the script, or pytest found no test.
    is_idle = status != 1 and re.search("can't open file|no tests ran|usage:", output)
    return lines[-1].strip(" =")[:200] if is_idle else None


def _take(trial: Trial, entry: dict[str, Any]) -> None:
    if "entered" in entry:
        trial.entered.add(entry["entered"])
    elif entry.get("recut"):
        trial.recut = Recut(*entry["recut"])
    elif "unread" in entry:
        trial.unread[Site(*entry["site"])] = entry["unread"]
    elif "given" in entry:
        given, *pieces = (Fingerprint(n, tuple(s)) for n, s in (entry["given"], *entry["pieces"]))
        call = Call(
            Site(*entry["site"]),
            entry["function"],
            tuple(entry["shape"]),
            entry["axis"],
            given,
            tuple(pieces),
            entry["dtype"],
        )
        (trial.old if entry["side"] == "old" else trial.new).append(call)
