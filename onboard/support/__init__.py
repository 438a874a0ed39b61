"""Errors, files, settings and command-line parts that every command shares."""
