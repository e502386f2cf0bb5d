"""Attacks, wounds, Stealth and support."""
