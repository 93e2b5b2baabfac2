"""The server process: the match session, the referee's decisions, and the supervision of capture."""
