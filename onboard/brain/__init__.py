"""From sightings to a motion. The trainer compiles these same functions."""
