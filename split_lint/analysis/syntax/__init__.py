"""What the text alone says."""
