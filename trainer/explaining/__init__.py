"""What a match policy does in the states that it really meets, as a few rules."""
