"""Scores against k, seeds, noise and dimensions."""
