"""Range, the mirror's tilt and the robot's poses, fitted to the field's lines."""
