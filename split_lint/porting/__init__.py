"""Carrying split calls between libraries: migrate, compare and explain."""
