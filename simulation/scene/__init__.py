"""Random tables in three dimensions, drawn through a real camera model. Needs no PyTorch."""
