"""`split-lint server`."""

from __future__ import annotations

import argparse
import os
from functools import partial
from importlib.util import find_spec

from split_lint.cli import options
from split_lint.finding import UsageError


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--stdio", action="store_true", help="the default; some editors pass it")
    options.add_rule_arguments(parser)
    options.add_fix_style_argument(parser)
    options.add_settings_arguments(parser)


def run(arguments: argparse.Namespace) -> int:
    # pygls 1 has no such module.
    if not all(map(find_spec, ("pygls", "pygls.lsp", "pygls.lsp.server"))):
        raise UsageError(
            "the server needs the `server` extra: install split-lint with `[server]`, or run "
            "`pip install 'pygls>=2'`"
        )
    from split_lint.server.features import serve

    # The server moves to the workspace's root.
    arguments.config = arguments.config and os.path.abspath(arguments.config)
    serve(partial(options.configuration_from, arguments))
    return 0
