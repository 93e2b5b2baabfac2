"""Who plays whom in a competition, and how they stand. docs/tournament.md states the rules that were chosen.

In a team event, each entry is a team, and is called a player all the same. A player is known by the id of their
entry. A list of entries or players is always in the order of seeding.
"""
