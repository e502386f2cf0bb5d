"""A module for each command, whose `command` is a function or a Typer group.

Each imports what it needs when it runs, so that `--help` is quick.
"""
