"""Runs code on abstract values. It holds only what recurses, so its modules form a circle."""
