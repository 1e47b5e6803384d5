"""Choosing a call's one finding: the first rule to object, in the most severe family."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace
from functools import cache
from itertools import islice

from split_lint.analysis.call import SplitCall
from split_lint.rules import all_rules
from split_lint.rules.base import Problem, Rule
from split_lint.semantics.catalog import LIBRARY_TITLES, failing_versions
from split_lint.semantics.errors import is_caught
from split_lint.semantics.partition import Pieces, Refusal

_LIKELY_FAILURE = "SPL220"
_ROUNDS_TO_ZERO = "SPL208"
_IN_SOME_VERSIONS = "SPL221"
# What these rules object to is the function that is called, which a rewrite replaces.
_CURED_BY_THE_API = ("SPL101", "SPL102", "SPL217", "SPL219")
Verdict = tuple[Rule, Problem]


def judge(call: SplitCall) -> Verdict | None:
    error = next(_objections(call, "SPL1"), None)
    if error and _is_expected(call, error[1]):
        return None
    if error:
        return _with_cure(call, *_as_certain_as_it_is(call, *error))
    for variant in (call, *call.variants):
        if bug := _likely_bug(variant):
            return _with_cure(call, *bug)
    return None if call.is_explicit else next(_objections(call, "SPL3"), None)


def verdicts(call: SplitCall, with_hazards: bool) -> list[Verdict]:
    """A hazard stands beside a note, and gives way to an error or a warning."""
    verdict = judge(call)
    found = [verdict] if verdict else []
    if with_hazards and (verdict is None or verdict[0].severity == "note"):
        hazards = (h for h in _objections(call, "SPL4") if not _is_expected(call, h[1]))
        return [*islice(hazards, 1), *found]
    return found


def _as_certain_as_it_is(call: SplitCall, rule: Rule, problem: Problem) -> Verdict:
    """The one place that lets an SPL1 stand: any assumption makes it a warning."""
    if versions := _versions(call, rule):
        problem = _prefixed(problem, f"this {versions}")
    if assumption := _assumption(call, rule):
        return all_rules()[_LIKELY_FAILURE], _prefixed(problem, assumption)
    return all_rules()[_IN_SOME_VERSIONS] if versions else rule, problem


def _likely_bug(call: SplitCall) -> Verdict | None:
    error = next(_objections(call, "SPL1"), None) if call.premise else None
    # A call that was seen to work can only be at fault in what follows it.
    if error and call.seen and not call.seen.error and error[0].code != "SPL111":
        error = None
    objections = _objections(call, "SPL2")
    if error:
        named = all_rules()[_ROUNDS_TO_ZERO].find(call)
        code = _ROUNDS_TO_ZERO if named else _LIKELY_FAILURE
        objections = iter([(all_rules()[code], named or error[1])])
    for rule, problem in objections:
        if not _is_expected(call, problem):
            return rule, _prefixed(problem, call.premise) if call.premise else problem
    return None


@cache
def _family(prefix: str) -> list[Rule]:
    return [rule for code, rule in all_rules().items() if code.startswith(prefix)]


def _objections(call: SplitCall, family: str) -> Iterator[Verdict]:
    if call.reachable or family == "SPL3":
        for rule in _family(family):
            if problem := rule.find(call):
                yield rule, problem


def _is_expected(call: SplitCall, problem: Problem) -> bool:
    if problem.failure is None:
        return call.expects_error
    return is_caught(call.handlers, call.library or "", problem.failure)


def _versions(call: SplitCall, rule: Rule) -> str | None:
    if rule.code not in ("SPL101", "SPL105"):
        return None
    return failing_versions(call.function, call.missing_from or call.argument_type or call.kind)


def _assumption(call: SplitCall, rule: Rule) -> str:
    # Another class's method may take the library's keyword, and other arguments too.
    if not call.proven or (rule.code in ("SPL103", "SPL105") and not call.is_array):
        return f"if the array is {LIBRARY_TITLES[call.library or 'api']}'s"
    if call.length_assumption and rule.find(replace(call, length=None)) is None:
        return call.length_assumption
    if rule.find(replace(call, uses=call.uses.certain)) is None:
        return "if the branch that takes the pieces runs"
    return ""


def _with_cure(call: SplitCall, rule: Rule, problem: Problem) -> Verdict:
    """Drop a fix after which the call would still be at fault, in this run or another."""
    intent = problem.intent
    if intent is None or intent.amount or intent.swaps_array_and_axis:
        return rule, problem
    kind = "list" if intent.reading.takes_list else "int"
    for variant in (call, *call.variants):
        fixed = replace(variant, reading=intent.reading, kind=kind, missing_from=None)
        fixed.array_type = None
        outcome = fixed.outcome
        loses_items = isinstance(outcome, Pieces) and not outcome.is_orderly
        others = (*_objections(fixed, "SPL1"), *_objections(fixed, "SPL2"))
        if (
            isinstance(outcome, Refusal)
            or loses_items
            or any(other is not rule and other.code not in _CURED_BY_THE_API for other, _ in others)
        ):
            return rule, problem._replace(intent=None)
    return rule, problem


def _prefixed(problem: Problem, condition: str) -> Problem:
    return problem._replace(message=f"{condition}: {problem.message}")
