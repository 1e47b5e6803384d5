"""`split-lint record`."""

from __future__ import annotations

import argparse
import os
import shutil
import subprocess

from split_lint.finding import UsageError
from split_lint.record.launch import DEFAULT_FILE, prepare
from split_lint.run.configuration import Configuration


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("-o", "--output-file", metavar="FILE", help=f"(default: {DEFAULT_FILE})")
    parser.add_argument("--append", action="store_true", help="add to what the record holds")
    parser.add_argument("words", nargs="+", metavar="-- COMMAND", help="what to run")


def run(arguments: argparse.Namespace) -> int:
    # Before the old record is emptied.
    if shutil.which(arguments.words[0]) is None:
        raise UsageError(f"cannot run {arguments.words[0]}: there is no such program")
    root = Configuration().for_folder(os.getcwd()).root
    path = arguments.output_file or DEFAULT_FILE
    environment = os.environ | prepare(path, root, arguments.append)
    try:
        if os.name != "posix":
            return subprocess.run(arguments.words, env=environment, check=False).returncode
        # The command takes this process' place, so its signals and exit code are its own.
        os.execvpe(arguments.words[0], arguments.words, environment)
    except OSError as error:
        raise UsageError(f"cannot run {arguments.words[0]}: {error.strerror}") from None
