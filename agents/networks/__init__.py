"""The policy file, and running the network in it without torch."""
