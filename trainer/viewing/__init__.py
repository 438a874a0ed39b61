"""One match as a person follows it: its calls in words, its video and its replay page."""
