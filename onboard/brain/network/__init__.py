"""A drill's network: one for each role, which turns the belief straight into a motion."""
