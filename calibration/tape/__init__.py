"""Range from tape measurements."""
