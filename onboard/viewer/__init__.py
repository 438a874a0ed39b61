"""A match or a log as one web page that needs no server."""
