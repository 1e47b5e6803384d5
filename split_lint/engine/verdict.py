"""Choosing a call's one finding: the first rule to object, in the most severe family."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace
from functools import cache
from itertools import islice

from split_lint.analysis.call import Intent, SplitCall
from split_lint.analysis.domain.values import integer
from split_lint.rules import all_rules
from split_lint.rules.base import Problem, Rule, Trait
from split_lint.semantics.catalog import LIBRARY_TITLES, failing_versions
from split_lint.semantics.errors import is_caught
from split_lint.semantics.partition import Pieces, Refusal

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
        return [*(_with_cure(call, *hazard) for hazard in islice(hazards, 1)), *found]
    return found


def _as_certain_as_it_is(call: SplitCall, rule: Rule, problem: Problem) -> Verdict:
    """The one place that lets an SPL1 stand: any assumption makes it a warning."""
    if versions := _versions(call, rule):
        problem = _prefixed(problem, f"this {versions}")
    if assumption := _assumption(call, rule) or _trust(call, rule):
        return _rule_for(Trait.ERROR_ON_AN_ASSUMPTION), _prefixed(problem, assumption)
    return _rule_for(Trait.ERROR_IN_SOME_VERSIONS) if versions else rule, problem


def _trust(call: SplitCall, rule: Rule) -> str:
    """What the error takes for granted, where a strict run does not find it again."""
    twin = call.strict_run().get(call.site) if call.strict_run else call
    problem = twin and rule.find(twin)
    if twin and problem and not _is_expected(twin, problem) and not _assumption(twin, rule):
        return ""
    latest = list(dict.fromkeys(reversed(twin.context.before.distrusted)))[:2] if twin else []
    return ", and ".join(reversed(latest)) or "if no other code changes its values"


def _likely_bug(call: SplitCall) -> Verdict | None:
    error = next(_objections(call, "SPL1"), None) if call.premise else None
    # A call that was seen to work can only be at fault in what follows it.
    if (
        error
        and call.seen
        and not call.seen.error
        and Trait.FAILS_AFTERWARDS not in error[0].traits
    ):
        error = None
    objections = _objections(call, "SPL2")
    if error:
        causes = (found for found in objections if Trait.NAMES_A_CAUSE in found[0].traits)
        objections = iter([next(causes, (_rule_for(Trait.ERROR_ON_AN_ASSUMPTION), error[1]))])
    for rule, problem in objections:
        if not _is_expected(call, problem):
            return rule, _prefixed(problem, call.premise or "")._replace(variant=call)
    return None


@cache
def _rule_for(trait: Trait) -> Rule:
    return next(rule for rule in all_rules().values() if trait in rule.traits)


@cache
def _family(prefix: str) -> list[Rule]:
    return [rule for code, rule in all_rules().items() if code.startswith(prefix)]


def _objections(call: SplitCall, family: str) -> Iterator[Verdict]:
    if call.context.reachable or family == "SPL3":
        for rule in _family(family):
            if problem := rule.find(call):
                yield rule, problem


def _is_expected(call: SplitCall, problem: Problem) -> bool:
    if problem.failure is None:
        return call.expects_error
    return is_caught(call.context.handlers, call.library or "", problem.failure)


def _versions(call: SplitCall, rule: Rule) -> str | None:
    if Trait.DEPENDS_ON_VERSION not in rule.traits:
        return None
    return failing_versions(
        call.function, call.evidence.missing_from or call.argument_type or call.kind
    )


def _assumption(call: SplitCall, rule: Rule) -> str:
    # Another class's method may take the library's keyword, and other arguments too.
    if not call.proven or (Trait.NEEDS_AN_ARRAY in rule.traits and not call.evidence.is_array):
        return f"if the array is {LIBRARY_TITLES[call.library or 'api']}'s"
    if call.length_assumption and rule.find(replace(call, length=None)) is None:
        return call.length_assumption
    if rule.find(replace(call, uses=call.uses.certain)) is None:
        return "if the branch that takes the pieces runs"
    return ""


def _with_cure(call: SplitCall, rule: Rule, problem: Problem) -> Verdict:
    """Advice is checked as a fix is. One after which the call is still at fault is not given."""
    intent = problem.intent
    problem = problem._replace(variant=problem.variant or call)
    if intent is None or intent.swaps_array_and_axis:
        return rule, problem
    if any(_stays_faulty(variant, intent, rule) for variant in (call, *call.variants)):
        return rule, problem._replace(intent=None, advice="")
    return rule, problem


def _stays_faulty(call: SplitCall, intent: Intent, rule: Rule) -> bool:
    kind = "list" if intent.reading.takes_list else "int"
    fixed = replace(call, reading=intent.reading, kind=kind, array_type=None, rival=None)
    fixed.evidence = fixed.evidence._replace(missing_from=None)
    if intent.amount:
        if not intent.amount.isdecimal() or call.argument is None:
            return False
        fixed.argument = call.argument._replace(value=integer(int(intent.amount)))
    # Where the finding came from another run, one that was fine must keep its pieces.
    has_worked = call.seen and not call.seen.error and not _is_faulted(call)
    if has_worked and fixed.outcome != call.outcome and rule.find(call.written or call) is None:
        return True
    outcome = fixed.outcome
    if isinstance(outcome, Refusal) or (isinstance(outcome, Pieces) and not outcome.is_orderly):
        return True
    others = (other for family in ("SPL1", "SPL2") for other, _ in _objections(fixed, family))
    return any(other is not rule and Trait.CURED_BY_THE_API not in other.traits for other in others)


def _is_faulted(call: SplitCall) -> bool:
    return any(any(_objections(call, family)) for family in ("SPL1", "SPL2"))


def _prefixed(problem: Problem, condition: str) -> Problem:
    return problem._replace(condition=", and ".join(filter(None, [condition, problem.condition])))
