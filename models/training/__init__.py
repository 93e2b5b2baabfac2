"""The scene generator and the training. Never imported at run time."""
