"""What each operator, builtin, constructor, array function and layer returns."""
