"""The kit that a game's author imports. docs/adding-a-game.md walks through it."""
