"""Who decides what next: rounds, activations, questions and their answers."""
