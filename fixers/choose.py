"""Choosing a finding's rewrite, and deciding whether it is safe."""

from __future__ import annotations

from split_lint.analysis.call import Intent, SplitCall
from split_lint.finding import Rewrite
from split_lint.fixers.imports import Imports
from split_lint.fixers.to_api import rewrite_to_api
from split_lint.fixers.to_native import rewrite_to_native
from split_lint.semantics.errors import is_caught
from split_lint.semantics.partition import ALLOW_FEWER, EXACT
from split_lint.settings import DEFAULT_API_MODULE, Settings


def choose_rewrite(
    call: SplitCall, code: str, intent: Intent | None, imports: Imports, settings: Settings
) -> Rewrite | str:
    """The rewrite, or why there is none."""
    is_note = code.startswith("SPL3") and intent is None
    if call.library == "onnx":
        return "an ONNX node in source is not rewritten"
    if settings.fix_style == "native":
        native = _to_native(call, imports) if is_note else None
        return native or "the library has no explicit spelling for this call"
    is_guess = False
    if is_note and call.reading:
        intent, is_guess = _intent_of_note(call, settings)
    if intent is None:
        return "nothing shows whether the argument is an int or a list; annotate it"
    if obstacle := _obstacle(call, imports, settings):
        return obstacle
    safe = is_note and not is_guess and _is_safe(call, imports, settings)
    rewrite = rewrite_to_api(call, intent, imports, settings.api, safe=safe)
    if rewrite is None:
        return "the call cannot be rewritten as it is written"
    could_be_exact = safe and intent.reading == ALLOW_FEWER and unpacks_every_piece(call)
    return rewrite._replace(could_be_exact=could_be_exact)


def _to_native(call: SplitCall, imports: Imports) -> Rewrite | None:
    # Another class's method need not know the library's keywords.
    is_proven = call.proven and call.evidence.is_array and call.kind_is_proven
    safe = is_proven and not call.evidence.is_wrapped and not _is_handled(call)
    safe = safe and not imports.surroundings.may_be_overridden(call)
    return rewrite_to_native(call, imports, safe=safe)


def _intent_of_note(call: SplitCall, settings: Settings) -> tuple[Intent, bool]:
    """What to write for a correct call, and whether that guesses at more than it does today."""
    assert call.reading is not None
    if call.meaning != "count" or call.reading.plain == EXACT:
        return Intent(call.reading.plain), False
    if unpacks_every_piece(call) and settings.fix_uneven == "error":
        return Intent(EXACT), False
    # Only pieces of one size can be stacked, or combined item by item.
    uses = call.uses.of_pieces
    if "stacked" in uses or (unpacks_every_piece(call) and "combined" in uses):
        return Intent(EXACT), True
    return Intent(call.reading.plain), False


def unpacks_every_piece(call: SplitCall) -> bool:
    return call.concrete_argument == (call.uses.certain.unpacked or "")


def _obstacle(call: SplitCall, imports: Imports, settings: Settings) -> str | None:
    if not call.function.has_api_twin:
        return "the explicit API has nothing that replaces this function"
    if call.site.has_star:
        return "`*args` or `**kwargs` may hold more arguments"
    if call.site.quote is None:
        return "the string around the call shows its text"
    if imports.surroundings.is_compiled(call):
        return "numba or Triton compiles this code, and cannot call the explicit API"
    is_copied = settings.api != DEFAULT_API_MODULE
    return imports.surroundings.obstacle(settings.api, call) if is_copied else None


def _is_safe(call: SplitCall, imports: Imports, settings: Settings) -> bool:
    surroundings = imports.surroundings
    if doubt(call) or surroundings.would_lose_type(call) or imports.may_come_too_early:
        return False
    is_copied = settings.api != DEFAULT_API_MODULE
    if is_copied and not imports.sets_path and surroundings.may_not_find(settings.api):
        return False
    return not surroundings.may_be_overridden(call)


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
