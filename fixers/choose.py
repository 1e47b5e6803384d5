"""Choosing a finding's rewrite, and deciding whether it is safe."""

from __future__ import annotations

from split_lint.analysis.call import Intent, SplitCall
from split_lint.finding import Rewrite
from split_lint.fixers.imports import Imports
from split_lint.fixers.to_api import rewrite_to_api
from split_lint.fixers.to_native import rewrite_to_native
from split_lint.semantics.errors import is_caught
from split_lint.semantics.partition import EXACT
from split_lint.settings import DEFAULT_API_MODULE, Settings


def choose_rewrite(
    call: SplitCall, code: str, intent: Intent | None, imports: Imports, settings: Settings
) -> Rewrite | None:
    is_note = code.startswith("SPL3") and intent is None
    if call.library == "onnx":
        return None
    if settings.fix_style == "native":
        # Another class's method need not know the library's keywords.
        is_proven = call.proven and call.evidence.is_array and call.kind_is_proven
        safe = is_proven and not call.evidence.is_wrapped and not _is_handled(call)
        return rewrite_to_native(call, imports, safe=safe) if is_note else None
    is_guess = False
    if is_note and call.reading:
        intent = Intent(call.reading.plain)
        if call.meaning == "count" and call.reading.plain != EXACT:
            is_unpacked = call.concrete_argument == (call.uses.certain.unpacked or "")
            is_chosen = is_unpacked and settings.fix_uneven == "error"
            # Only pieces of one size can be stacked, or combined item by item.
            is_guess = not is_chosen and _needs_equal_pieces(call, is_unpacked)
            intent = Intent(EXACT) if is_chosen or is_guess else intent
    surroundings = imports.surroundings
    if intent is None or not call.function.has_api_twin or surroundings.is_compiled(call):
        return None
    if settings.api != DEFAULT_API_MODULE and not surroundings.can_use(settings.api, call):
        return None
    safe = is_note and not doubt(call) and not surroundings.would_lose_type(call)
    safe = safe and not is_guess and not imports.may_come_too_early
    return rewrite_to_api(call, intent, imports, settings.api, safe=safe)


def _needs_equal_pieces(call: SplitCall, is_unpacked: bool) -> bool:
    uses = call.uses.of_pieces
    return "stacked" in uses or (is_unpacked and "combined" in uses)


def doubt(call: SplitCall) -> str | None:
    """Why the explicit call with this call's reading might not do what this call does."""
    if not call.proven:
        return "the receiver's library is a guess"
    if not call.kind_is_proven:
        return "the argument may be an int or a list"
    if call.evidence.is_wrapped:
        return "the project's wrapper may do more than the library"
    if call.others:
        return f"the API has no `{next(iter(call.others))}=`"
    if call.function.name == "hsplit" and call.axis is None:
        return "`hsplit` cuts axis 0 or 1, and the rank is unknown"
    if (
        call.library == "paddle"
        and call.meaning == "indices"
        and any((n.value or 0) < 0 for n in call.numbers or ())
    ):
        return "Paddle has its own reading of negative indices"
    return (
        "the API raises other exceptions than the ones handled here" if _is_handled(call) else None
    )


def _is_handled(call: SplitCall) -> bool:
    return is_caught(call.context.handlers, call.library or "")
