"""Who plays whom in a competition, and how they stand. docs/tournament.md states the rules that were chosen.

A player is known by the id of their entry. A list of entries or players is always in the order of seeding.
"""
