"""Teaches a team in simulation and exports its policy."""
