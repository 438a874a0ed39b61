"""The radio, and the board's gyro, velocity and infrared ball, in the real loop."""

import json
import math
import random
import socket
import subprocess
from contextlib import ExitStack, closing

import pytest

from firmware_protocol.messages import STOP, Button
from onboard.logs.reader import LogReader
from onboard.logs.replay import replay
from onboard.logs.writer import MatchLog
from onboard.match.controls.ends import Ends
from onboard.match.controls.referees import ButtonReferee
from onboard.players.teams import open_team
from tests.match.drawn import draw, write_robot
from tests.match.rig import ONBOARD, Rig, flags, make_profile, onboard
from tests.radio.air import KEY, TICK, Air

GOALS = {"yellow": (0, 1.2), "blue": (180, 1.2)}
TEAM = open_team("striker-keeper")


class Pair:
    """Robot 1 stands 0.4 m behind robot 0, and only it sees the ball."""

    def __init__(self, stack, log=None, referee=None, attack="yellow"):
        self.air = Air()
        first, second = self.air.radios
        self.blind = stack.enter_context(Rig(referee, log, policy=TEAM, radio=first))
        mate = Rig(ButtonReferee(), policy=TEAM, role=1, radio=second, ends=Ends(attack), check_field=False)
        self.mate = stack.enter_context(mate)
        self.blind.image, mate.image = draw(**GOALS), draw(yellow=(0, 1.6), blue=(180, 0.8), ball=(90, 0.3))
        self.run(5)
        self.press()
        self.run(30)

    def run(self, ticks, each_tick=lambda: None):
        played = []
        for _ in range(ticks):
            self.air.time += TICK
            each_tick()
            self.mate.match.tick()
            played.append(self.blind.match.tick())
        return played

    def press(self):
        for buttons in (Button.PLAY, 0):
            self.mate.emulator.status = self.mate.emulator.status._replace(buttons=buttons)
            self.run(3)

    @property
    def view(self):
        return self.blind.match.pilot.view()


@pytest.fixture
def pair_of():
    with ExitStack() as stack:
        yield lambda **keywords: Pair(stack, **keywords)


def test_the_teammate_fills_in_a_hidden_ball_and_says_when_it_is_stopped(pair_of):
    pair = pair_of()
    own = pair.mate.match.pilot.view()
    assert (pair.view.ball.x, pair.view.ball.y) == pytest.approx((own.ball.x, own.ball.y), abs=0.1)
    assert pair.view.mate[2:] == pytest.approx(own.pose[:2], abs=0.05)
    pair.press()
    assert pair.view.mate is None


def test_a_teammate_that_attacks_the_other_goal_is_not_believed(pair_of):
    pair = pair_of(attack="blue")
    assert pair.mate.match.pilot.view().ball
    view = pair.view
    assert (view.ball, view.mate) == (None, None)


def test_no_message_starts_a_robot(pair_of):
    pair = pair_of(referee=ButtonReferee())
    assert any(tick.situation.radio.playing for tick in pair.run(10))
    assert set(pair.blind.emulator.commands) == {STOP}


@pytest.mark.parametrize("trouble", ["cut", "flooded", "replayed", "garbage"])
def test_play_goes_on_whatever_the_radio_carries(pair_of, trouble):
    pair = pair_of()
    own, other = pair.air.ends
    recorded, other.cut = list(other.sent), trouble != "flooded"
    frames = {"cut": [], "flooded": recorded * 20, "replayed": recorded, "garbage": [random.Random(0).randbytes(9000)]}
    ticks = pair.run(60, lambda: own.inject(*frames[trouble]))
    assert not any(tick.situation.stop for tick in ticks)
    assert trouble == "flooded" or pair.view.mate is None
    other.cut = False
    pair.run(60)
    assert pair.view.mate


def test_the_log_keeps_every_sense_and_replays_alike(pair_of, tmp_path):
    with closing(MatchLog(tmp_path, TEAM, make_profile(), 0)) as log:
        pair = pair_of(log=log)
        board = pair.blind.emulator
        board.status = board.status._replace(turn_rate=700, velocity=(300, -100), ir_bearing=-900, ir_strength=4000)
        ticks = pair.run(20)
    reader = LogReader(log.path)
    again = list(replay(reader.entries(), reader.pilot()))
    assert [each.entry.tick.situation() for each in again[-20:]] == [tick.situation for tick in ticks]
    assert any(tick.situation.radio.heard for tick in ticks)
    assert not any(each.differs or each.command is None for each in again)
    velocity = pair.blind.match.pilot.controller.belief.velocity
    assert (velocity.forward, velocity.left, velocity.turn) == pytest.approx((0.3, -0.1, 0.7))


def test_an_infrared_ball_stands_in_for_one_that_the_camera_has_lost():
    still = "[limits]\nspeed_m_s = 0\nturn_rad_s = 0\n"
    with Rig(policy=TEAM, profile=make_profile(f"{still}[robot]\ninfrared = [[9000, 0.2], [1000, 1.0]]")) as rig:
        rig.emulator.status = rig.emulator.status._replace(ir_bearing=-1571, ir_strength=7000)
        for image, ticks, bearing, distance in (
            (draw(**GOALS, ball=(0, 0.3)), 10, 0, 0.3),
            (draw(**GOALS), 2, 0, 0.3),
            (draw(**GOALS), 30, -math.pi / 2, 0.4),
        ):
            rig.image = image
            rig.run(ticks)
            assert rig.match.pilot.view().ball[:2] == pytest.approx((bearing, distance), abs=0.06)


def free_udp_ports():
    with socket.socket(type=socket.SOCK_DGRAM) as one, socket.socket(type=socket.SOCK_DGRAM) as other:
        for probe in (one, other):
            probe.bind(("127.0.0.1", 0))
        return one.getsockname()[1], other.getsockname()[1]


def test_doctor_catches_a_running_teammate_that_attacks_the_other_goal(tmp_path):
    def robot(number, attack):
        (folder := tmp_path / str(number)).mkdir()
        (folder / "team.key").write_text(KEY.hex())
        radio = f'[radio]\nudp = "127.0.0.1"\nudp_port = {ports[number]}\nmate_udp_port = {ports[1 - number]}'
        options = write_robot(folder, [draw(**GOALS)], extra=radio)
        return options | {"role": number, "attack": attack}

    ports = free_udp_ports()
    running, examined = robot(0, "yellow"), robot(1, "blue")
    for index in range(1, 3000):
        (running["camera"] / f"frame{index}.png").hardlink_to(running["camera"] / "frame0.png")
    with subprocess.Popen([*ONBOARD, "run", *flags(running)], stderr=subprocess.PIPE, text=True) as mate:
        try:
            assert any("Playing" in line for line in mate.stderr)
            findings = map(json.loads, onboard("doctor", "--json", *flags(examined)).stdout.splitlines())
        finally:
            mate.kill()
    (radio,) = (finding for finding in findings if finding["check"] == "radio")
    assert (radio["result"], radio["found"]) == ("fail", "the robots attack different goals")
