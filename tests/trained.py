"""Policies from `trainer fit`, stored in format 1. Every later version must open and play them."""

from pathlib import Path


def trained(scenario):
    return Path(__file__).parent / "fixtures" / f"policy-1-{scenario}.msgpack"


def released(scenario):
    return Path(__file__).parent / "fixtures" / f"policy-1-{scenario}.msgpack"
