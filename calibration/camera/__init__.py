"""Finding the focus and the exposure of a live camera."""
