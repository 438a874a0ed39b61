"""From a mirror frame to the bearing and range of ball, goals and teammate."""
