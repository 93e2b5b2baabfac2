"""A picture in; the camera and the measured pitch out."""
