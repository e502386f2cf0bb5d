"""Whatever knows HVT by name: the exact solver, its balance plan and its export's tables."""
