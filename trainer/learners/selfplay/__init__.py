"""Learning whole matches by self-play, with no script as teacher or opponent."""
