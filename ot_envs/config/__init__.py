"""Options, packs, and reading and writing users' files."""
