"""The FastAPI app and its pages."""
