"""The tournament desk, and a table's link to it. docs/desk.md describes both."""
