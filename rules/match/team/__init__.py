"""Rule 3.4: a team match over four tables. docs/desk.md gives the readings chosen."""
