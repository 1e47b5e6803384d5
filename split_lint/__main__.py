import sys

from split_lint.cli.main import main

if __name__ == "__main__":
    sys.exit(main())
