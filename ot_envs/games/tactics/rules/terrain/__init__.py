"""The board: maps, sight, paths and movement."""
