"""Squads, scenarios, objectives and the enemy."""
