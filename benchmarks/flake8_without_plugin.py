"""flake8 as it is where split-lint is not installed. It has no flag to leave a plugin out."""

import sys

from flake8.main.cli import main
from flake8.plugins import finder

find_plugins = finder.find_plugins
finder.find_plugins = lambda *given: [
    p for p in find_plugins(*given) if p.entry_point.name != "SPL"
]

if __name__ == "__main__":
    sys.exit(main())
