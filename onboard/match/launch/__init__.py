"""Round the loop: its options, whether the robot is fit to play, opening its parts and telling the team."""
