"""Telling the user: reports, progress, and text that is safe to print."""
