"""Finding, reading, pruning and writing files. Knows names, never values."""
