import re
import runpy
from pathlib import Path

import pytest

from onboard.brain.match.options import CHOICES
from tests.needs import need_module

PAGE = (Path(__file__).parents[2] / "docs/research/environment.md").read_text(encoding="utf-8")


@pytest.mark.parametrize("code", re.findall(r"```python\n(.*?)```", PAGE, flags=re.S), ids=lambda code: len(code))
def test_the_manuals_programs_run(code, tmp_path):
    need_module("pettingzoo")
    (tmp_path / "program.py").write_text(code)
    if strategy := runpy.run_path(str(tmp_path / "program.py")).get("Strategy"):
        chosen = [options[option] for options, option in zip(CHOICES, strategy(None).act(None), strict=True)]
        assert chosen == ["fetch the ball", "the opening", "shoot when aimed"]
