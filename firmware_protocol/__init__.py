"""The wire between the Pi and the motor board."""
