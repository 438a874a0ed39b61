"""The tick that plays a match. `controls` has what starts and stops it, and `launch` the program round it."""
