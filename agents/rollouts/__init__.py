"""Headless play at any scale, and keeping its results."""
