"""What may keep a test from proving anything, in words."""

from __future__ import annotations

from split_lint.diagnosis.output import ran_no_test
from split_lint.diagnosis.trial import SWITCHES, Trial

UNSTEADY = (
    "the test gives other numbers on each run, so no rerun can prove anything; seed its weights "
    "and its input, and turn dropout off"
)
FLAKY = "the test is flaky: run in the same way, it did not end in the same way"


def in_first_run(trial: Trial) -> list[str]:
    if trial.crash:
        return [f"the test crashed, and did not compare anything: {trial.crash}"]
    found = [
        f"the test ran no file of {side.upper()}; it must run both sides"
        for side in ("old", "new")
        if side not in trial.entered
    ]
    if ran_no_test(trial.ending.output):
        found.append("the test was skipped")
    elif not found and not (trial.new or trial.unread):
        found.append("NEW made no split call, so the fault is at none, or NEW was only imported")
    elif not found and not trial.old:
        found.append("OLD made no cut that could be watched, or it was only imported")
    if is_half(trial):
        found.append("the test runs in half precision, whose noise hides a wrong cut; use float32")
    return found


def ran_both_sides(trial: Trial) -> bool:
    return len(trial.entered) == 2 and not ran_no_test(trial.ending.output)


def is_half(trial: Trial) -> bool:
    sides = trial.old, trial.new
    return any(sum(call.is_half for call in side) * 2 > len(side) for side in sides)


def with_compilers(crashed: Trial) -> str:
    switches = ", ".join(f"`{SWITCHES[name]}`" for name in sorted(crashed.loaded & SWITCHES.keys()))
    return (
        f"the test crashes with its compilers off ({switches}): {crashed.crash}. It ran with them "
        "on, and a call in compiled code cannot be read. Give a compiled function its library's "
        "arrays, not NumPy's, and load no TorchScript archive"
    )
