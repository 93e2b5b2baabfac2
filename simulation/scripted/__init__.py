"""A whole scripted match with exact truth, as motion facts or as a film."""
