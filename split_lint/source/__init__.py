"""Finding, decoding, parsing and writing files. Knows names, never values."""
