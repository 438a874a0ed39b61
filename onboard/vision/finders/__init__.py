"""Finding the ball, the bands of colour that are goals and the teammate, and other robots, among labelled pixels."""
