"""The loop that plays a match, and what stops it."""
