"""How good a player is: beside the baselines, against others, or on a suite."""
