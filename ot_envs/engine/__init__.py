"""What runs any game's rules: kernels, batches, `Game`, players, seeds and threads."""
