import math

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from firmware_protocol.messages import Command
from onboard.brain.drill.state import ROWS_A_STATE
from onboard.brain.signals import Motion
from onboard.match.pilot import command_within
from onboard.match.settings import Limits
from onboard.match.ticks import Timing
from onboard.match.timings import Timings
from tests.match.drawn import ACTIONS, draw, make_policy
from tests.match.rig import Rig, make_profile

SECTORS = {180: 0, -90: 1, 0: 2, 90: 3}
NEAR, FAR = 0.3, 1.4
HELD_SCENES = [
    {"ball": (0, NEAR), "yellow": (90, FAR), "marker": (-90, FAR)},
    {"ball": (90, FAR), "yellow": (0, FAR), "marker": (180, NEAR), "blue": (180, FAR)},
    {"ball": (-90, NEAR), "yellow": (180, NEAR), "marker": (90, NEAR)},
    {"ball": (180, FAR), "yellow": (-90, FAR), "marker": (0, FAR)},
    {"yellow": (0, NEAR), "marker": (90, FAR)},
    {"ball": (0, FAR), "blue": (90, FAR)},
]


def table_command(places, role="passer", attack="yellow"):
    """Look the scene up in the table by hand."""
    seen = [places.get(name) for name in ("ball", attack, "marker")]
    cells = [1 + 2 * SECTORS[place[0]] + (place[1] == FAR) if place else 0 for place in seen]
    policy = make_policy()
    state = np.ravel_multi_index((*cells, 0), policy.brain.state.shape)
    n = policy.tables[role][state * ROWS_A_STATE]
    assert ACTIONS[n].name == f"move {n}"
    return Command(30 * (n + 1), -20 * n, 100 * n, n > 9, 50 * (n % 2))


def test_the_board_receives_the_tables_action_for_each_drawn_scene():
    with Rig() as rig:
        rig.run_until_moving()
        for places in HELD_SCENES:
            rig.image = draw(**places)
            rig.run(10)
            rig.wait(0.001)
            # A thing that vanishes is remembered for 0.2 s.
            settled = 10 if {"ball", "yellow", "marker"} <= set(places) else 3
            assert list(rig.emulator.commands)[-settled:] == [table_command(places)] * settled
    assert len({table_command(places) for places in HELD_SCENES}) >= 4


def test_the_profiles_limits_reach_the_board():
    with Rig(profile=make_profile("[limits]\nspeed_m_s = 0.02\nturn_rad_s = 0.05\nkick_power = 0.29")) as rig:
        for places in HELD_SCENES:
            rig.image = draw(**places)
            rig.run(10)
        commands = rig.emulator.commands
        assert 18 < max(math.hypot(command.forward, command.left) for command in commands) <= 20
        assert max(command.turn for command in commands) == 50
        assert max(command.auto_kick for command in commands) == 29


@settings(derandomize=True, deadline=None)
@given(st.integers(-30_000, 30_000), st.integers(-30_000, 30_000), st.integers(0, 10_000))
def test_a_slowed_motion_keeps_its_direction(forward, left, top):
    command = command_within(Limits(speed_m_s=top / 1000), Motion(forward, left))
    share = min(1, top / (math.hypot(forward, left) or 1))
    assert math.hypot(command.forward, command.left) <= top + 1e-3
    assert (command.forward, command.left) == pytest.approx((forward * share, left * share), abs=1)


@pytest.mark.parametrize(("speed", "cap", "power"), [(0, 1, 0), (1, 1, 1), (1500, 1, 50), (9000, 1, 100), (1500, 0, 0)])
def test_a_ball_speed_becomes_a_kick_power(speed, cap, power):
    assert command_within(Limits(kick_power=cap), Motion(kick=speed, auto_kick=speed))[-2:] == (power, power)


def test_percentiles_are_right_to_a_percent():
    timings, times = Timings(), np.random.default_rng(0).lognormal(size=5000)
    for ms in times:
        timings.add(Timing(ms, 0, 0, 0, ms, 2 * ms), ms)
    fields = timings.fields()
    assert fields["vision_ms_p50"] == pytest.approx(np.percentile(times, 50), rel=0.01)
    assert fields["tick_ms_p99"] == pytest.approx(2 * np.percentile(times, 99, method="inverted_cdf"), rel=0.01)
    assert Timings().fields()["tick_ms_p99"] is None
