"""The running pipeline: capture and vision in one process, judging and serving in another."""
