"""What the desk and its tables share: topics, messages, and the code that joins them."""
