"""HVT's own tools: the exact solver, its balance plan and its export's tables."""
