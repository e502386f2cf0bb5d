"""The forms in which a rollout keeps its episodes."""
