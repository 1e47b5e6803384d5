"""Recognising a split call, and describing it."""
