"""What a model says, laid out for a reader: solutions, predictions and evaluations."""
