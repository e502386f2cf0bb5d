"""The engine: everything that is written once for all games."""
