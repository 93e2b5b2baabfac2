"""Unscripted matches between bots, with an all-seeing referee to hold the match engine against."""
