"""A match policy: features of the belief choose a move, a facing and a way to handle the ball."""
