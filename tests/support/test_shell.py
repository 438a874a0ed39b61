import sys

import pytest

from onboard.support.shell import quoted


@pytest.mark.parametrize(
    ("system", "path", "typed"),
    [
        ("win32", r"C:\out\policy-1.msgpack", r"C:\out\policy-1.msgpack"),
        ("win32", r"Zoë's robot\a&b.toml", '"Zoë\'s robot\\a&b.toml"'),
        ("linux", "out/policy.msgpack", "out/policy.msgpack"),
        ("darwin", "our robot.toml", "'our robot.toml'"),
    ],
)
def test_a_suggested_command_can_be_pasted_into_the_systems_shell(monkeypatch, system, path, typed):
    monkeypatch.setattr(sys, "platform", system)
    assert quoted(path) == typed
