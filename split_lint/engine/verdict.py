"""Choosing a call's one finding: the first rule to object, in the most severe family."""

from __future__ import annotations

from collections.abc import Iterator
from functools import cache

from split_lint.analysis.call import SplitCall
from split_lint.rules import all_rules
from split_lint.rules.base import Problem, Rule
from split_lint.semantics.catalog import LIBRARY_TITLES
from split_lint.semantics.errors import is_caught

_LIKELY_FAILURE = "SPL220"
Verdict = tuple[Rule, Problem]


def judge(call: SplitCall) -> Verdict | None:
    error = next(_objections(call, "SPL1"), None)
    if error and _is_expected(call, error[1]):
        return None
    if error and not (assumption := _assumption(call, error[0])):
        return error
    if error:
        return all_rules()[_LIKELY_FAILURE], _prefixed(error[1], assumption)
    for variant in (call, *call.variants):
        if bug := _likely_bug(variant):
            return bug
    return None if call.is_explicit else next(_objections(call, "SPL3"), None)


def _likely_bug(call: SplitCall) -> Verdict | None:
    error = next(_objections(call, "SPL1"), None) if call.caller else None
    objections = [(all_rules()[_LIKELY_FAILURE], error[1])] if error else _objections(call, "SPL2")
    for rule, problem in objections:
        if not _is_expected(call, problem):
            if call.caller is None:
                return rule, problem
            text, row, cell = call.caller
            where = f"line {row}" if cell is None else f"cell {cell}, line {row}"
            return rule, _prefixed(
                problem, f"with the arguments of `{text or '...'}(...)` on {where}"
            )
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


def _assumption(call: SplitCall, rule: Rule) -> str:
    if not call.proven:
        return f"if the array is {LIBRARY_TITLES[call.library or 'api']}'s"
    if call.length_is_assumed and rule.find(call.without_length()) is None:
        return "if the convolution's input has a batch axis"
    return ""


def _prefixed(problem: Problem, condition: str) -> Problem:
    return problem._replace(message=f"{condition}: {problem.message}")
