"""Files and cameras as sources of frames."""
