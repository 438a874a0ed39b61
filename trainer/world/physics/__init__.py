"""Robots and a ball. Physics knows no teams or roles, and reports contacts for the rules to judge."""
