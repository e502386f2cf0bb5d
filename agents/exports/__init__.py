"""A policy in a form that other programs run."""
