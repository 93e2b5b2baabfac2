"""Reads what happened from where the pieces were: flicks, touches, crossings and the rest."""
