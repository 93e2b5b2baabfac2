"""Follows the play: who played the ball, who has it, and how it left play."""
