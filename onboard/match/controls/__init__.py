"""What people and the referee module set: play or stop, and the goal to attack."""
