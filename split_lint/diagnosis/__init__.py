"""`diagnose`: finding the split that fails a parity test, by running that test."""
