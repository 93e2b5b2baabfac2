"""The table-side helper for Calciotto. It needs no camera."""
