"""Finding the ball, and the bands of colour that are goals and the teammate, among labelled pixels."""
