"""Gymnasium and PettingZoo faces for any game. They know no game by name."""
