"""Commands, the running pipeline, storage and pages."""
