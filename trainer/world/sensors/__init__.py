"""What each robot's camera, board and radio report."""
