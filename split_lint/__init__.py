"""Find and fix ambiguous split calls. Only `split_lint.api` is public; the rest is internal."""

__version__ = "0.1.0"
