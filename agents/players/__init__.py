"""Finding a player by its name or its file, and the trained ones that are shipped."""
