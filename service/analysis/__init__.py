"""`flickref analyze` and `flickref bench`: runs the pipeline over files, and writes their results."""
