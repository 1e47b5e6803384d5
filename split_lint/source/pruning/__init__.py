"""Source in, smaller source and a line map out. It knows names, never values."""
