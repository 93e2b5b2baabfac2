"""Renders training samples, and trains the networks on them with `models.training`."""
