"""A regular package, or the `tests` that some peers install would hide this one."""
