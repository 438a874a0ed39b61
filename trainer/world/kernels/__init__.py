"""The loops over lanes that make up a tick."""
