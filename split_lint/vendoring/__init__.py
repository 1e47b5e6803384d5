"""The text of the API, as `vendor` copies it."""
