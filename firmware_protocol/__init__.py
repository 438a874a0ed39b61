"""The serial link between the Pi and the motor board."""
