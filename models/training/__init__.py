"""The networks, their losses and the training loop. Never imported at run time."""
