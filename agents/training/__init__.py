"""Training with Stable-Baselines3. Only this folder imports torch."""
