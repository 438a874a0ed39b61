"""What runs on the robot: camera, vision, brain and the match loop."""
