"""What the evaluator knows: values, shapes and state."""
