"""Does a policy survive a world and an opponent that we did not write? Run: python -m benchmarks.vmas_football"""

from pathlib import Path

BASE = Path(__file__).with_name("base.toml")
