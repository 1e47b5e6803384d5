"""A rule's problem as a finding's words: the message, the evidence, the advice and a picture."""

from __future__ import annotations

from typing import NamedTuple

from split_lint.analysis.call import SplitCall
from split_lint.rules import wording
from split_lint.rules.base import Problem, Rule
from split_lint.semantics.drawing import drawn
from split_lint.semantics.partition import Pieces

LONGEST_MESSAGE = 160


class Phrases(NamedTuple):
    message: str
    evidence: tuple[str, ...]
    advice: str
    picture: str


def phrased(rule: Rule, problem: Problem) -> Phrases:
    message, evidence = problem.message, [problem.evidence]
    if problem.condition and len(problem.condition + message) < LONGEST_MESSAGE - 1:
        message = f"{problem.condition}: {message}"
    elif problem.condition:
        message, evidence = (
            f"on an assumption: {message}",
            [f"this holds {problem.condition}", *evidence],
        )
    if len(message) > LONGEST_MESSAGE:
        message, evidence = f"{message[: LONGEST_MESSAGE - 3]}...", [problem.message, *evidence]
    call, advice = problem.variant, [problem.advice]
    if call and problem.intent and not problem.intent.swaps_array_and_axis:
        advice.append(wording.advice(call, problem.intent))
    picture = _picture(call) if call and rule.severity != "note" else ""
    return Phrases(
        message, tuple(filter(None, evidence)), ", or ".join(filter(None, advice)), picture
    )


def _picture(call: SplitCall) -> str:
    """For a call that raises, the axis as it is."""
    length = call.length.value if call.length else None
    if not length or call.outcome is None:
        return ""
    return drawn(call.pieces or Pieces.of([length]), length)
