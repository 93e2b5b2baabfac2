"""The mark in every file that flickref writes."""

STAMP = "Written by flickref"  # tells our files from a user's of the same name
