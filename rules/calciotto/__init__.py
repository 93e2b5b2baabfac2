"""Expansion 01L of the board game Calciotto. Dice, shuffles and all that the base game settles are inputs."""
