"""The canvas that every game's picture is drawn on."""
