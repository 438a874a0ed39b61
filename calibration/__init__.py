"""Ties a robot's camera to the floor."""
