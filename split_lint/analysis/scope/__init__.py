"""What the interpreter consults. Nothing here calls it back."""
