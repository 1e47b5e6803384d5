"""LibCST visitors and the evaluator: source text in, `SplitCall` records out."""
