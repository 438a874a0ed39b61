"""The whole stack with no hardware: rendered pixels go into real match loops, and their bytes move the world."""
