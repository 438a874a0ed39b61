"""The match's MCAP log: writing it, reading it and replaying it."""
