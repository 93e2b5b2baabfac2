"""Runs the competition of rules/tournament on the desk's tables."""
