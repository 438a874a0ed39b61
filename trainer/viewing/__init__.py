"""Showing one match: the referee's calls in words, a video and a replay page."""
