"""Signed messages between two teammates, over UDP or a serial radio."""
