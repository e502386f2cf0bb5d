"""Playing a game: the loop, and its two tables, in the terminal and in a browser."""
