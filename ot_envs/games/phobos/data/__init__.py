"""The pack, the options, and the set-up that they come to."""
