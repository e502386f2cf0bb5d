"""Linked jobs, and what happens between them."""
