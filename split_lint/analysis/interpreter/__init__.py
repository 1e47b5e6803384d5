"""Runs code on abstract values. Its modules are the only ones that import each other."""
