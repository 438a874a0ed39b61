"""Calibration: how the pixels and colours in a robot's picture relate to the things on the field."""
