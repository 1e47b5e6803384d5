"""Rewrites. Each returns edits and never touches a file."""
