"""Starts, calls and endings: a drill's, or a match's. Scores come from here alone, never from rewards."""
