"""What a team does to its robot between matches: check it, try its motors and time it."""
