"""What a seat sees: as numbers, as text and as a picture."""
