"""Explaining a policy: what it does in the states that it really meets, as a few rules."""
