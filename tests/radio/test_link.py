import math
import random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from firmware_protocol.framing import Deframer, frame
from onboard.radio import link
from onboard.radio.check import examine
from onboard.radio.link import OTHER_GOAL, SAME_NUMBER, Radio
from onboard.radio.message import BLUE, UNDECIDED, YELLOW, Message, pack, unpack
from onboard.radio.packets import Packet, Stamp, decode, encode
from tests.radio.air import KEY, Air

MATCH_RADIO = {"loss": 0.1, "delay": (0.03, 0.15)}
FULL = Message(1, BLUE, True, True, -0.5, 0.25, -3.0, True, 8.9, -6.0, 4.5, -0.001, 0.2, True)


def linked(**options):
    air = Air(**options)
    assert air.run(1)[-1]
    return air


def test_a_packet_has_the_documented_bytes():
    body = "01000000 02000000 03000000 04000000 5f 0cfe fa00 48f4 c422 90e8 9411 ffff c800"
    packet = Packet(Stamp(1, 2), Stamp(3, 4), FULL)
    assert encode(packet, KEY).hex() == body.replace(" ", "") + "7c599e2dfeec94ec"
    assert decode(encode(packet, KEY), KEY) == packet
    assert len(frame(encode(packet, KEY))) == 48


@settings(derandomize=True, deadline=None, max_examples=200)
@given(st.lists(st.floats(-30, 30) | st.floats(), min_size=8, max_size=8))
def test_any_number_arrives_nearly_exact_or_as_unknown(values):
    got = unpack(pack(Message(0, YELLOW, True, True, *values[:3], True, *values[3:])))
    assert all(map(math.isfinite, got))
    if got.located:
        assert [got.x, got.y] == pytest.approx(values[:2], abs=0.00051)
        assert abs(got.heading) < 3.143
    else:
        assert not all(abs(value) <= 30 for value in values[:3])
    if got.ball_seen:
        assert got[8:13] == pytest.approx([*values[3:7], max(values[7], 0)], abs=0.00051)
    else:
        assert not all(abs(value) <= 30 for value in values[3:])


def test_places_mean_nothing_until_a_goal_is_chosen():
    assert unpack(pack(FULL._replace(attack=UNDECIDED))) == Message(1, UNDECIDED, playing=True, held=True)


def test_every_bit_of_a_packet_is_signed():
    payload = int.from_bytes(encode(Packet(Stamp(1, 2), Stamp(3, 4), FULL), KEY))
    assert not any(decode((payload ^ 1 << bit).to_bytes(41), KEY) for bit in range(41 * 8))


@pytest.mark.parametrize("ticks_a_second", [15, 20, 30, 50, 60, 120])
def test_it_sends_fifteen_messages_a_second(ticks_a_second):
    air = Air()
    for _ in range(10 * ticks_a_second):
        air.tick(seconds=air.random.uniform(0.995, 1.005) / ticks_a_second)
    assert 145 <= len(air.ends[0].sent) <= 151


@pytest.mark.parametrize("clocks", [(1000.0, 77.0), (0.0, 0.0), (2**32 / 1000 - 5, 1.8e9)])
def test_a_lossy_link_keeps_the_teammate_and_never_goes_back_in_time(clocks):
    air = linked(clocks=clocks, **MATCH_RADIO)
    times = [message.x for message in air.run(25)]
    assert times == sorted(times)
    assert len(set(times)) > 0.7 * 15 * 25


def test_silence_means_gone_and_the_ball_grows_older_until_then():
    air = Air(delay=(0.09, 0.09))
    air.says[1] = air.says[1]._replace(ball_seen=True, ball_age=0.25)
    air.run(1)
    air.ends[1].cut = True
    for _ in range(27):
        message = air.tick()[0]
        assert message.ball_age == pytest.approx(0.25 + air.age(message), abs=0.01)
    assert air.run(0.3)[-1] is None


def test_a_stopped_robot_says_so():
    air = linked()
    air.says[1] = air.says[1]._replace(playing=False)
    assert not air.run(0.14)[-1].playing


@pytest.mark.parametrize("drift", [0, 0.01, -0.01])
def test_it_recovers_from_a_long_outage_while_the_clocks_drift(drift):
    air = Air()
    air.clock_rates[1] += drift
    air.run(1)
    air.loss = 1
    assert air.run(100)[-1] is None
    air.loss = 0
    air.run(0.3)
    assert all(air.tick())


@pytest.mark.parametrize("restarted", [(), (0,), (1,), (0, 1)])
def test_a_recording_is_never_believed(restarted):
    air = linked()
    air.run(2)
    recording = air.ends[0].sent + air.ends[1].sent
    air.run(1.2, robots=[0])
    for number in restarted:
        air.restart(number)
    air.ends[1].coming.clear()
    air.ends[0].cut = True
    for data in recording * 2:
        air.ends[0].inject(data)
        assert air.tick([0])[0] is None


def test_a_recording_played_at_its_own_clock_times_after_a_restart_is_not_believed():
    air = linked()
    again = Air()
    for data in air.ends[1].sent:
        again.ends[0].inject(data)
        assert again.run(2 / 30, robots=[0]) == [None, None]
    assert again.radios[0].counts.old == len(air.ends[1].sent)


def test_messages_that_were_held_back_are_dropped():
    air = linked()
    air.ends[1].cut, before = True, len(air.ends[1].sent)
    air.run(1)
    held = air.ends[1].sent[before:]
    air.run(0.55)
    air.ends[0].inject(*held)
    assert air.tick()[0] is None


def test_a_spare_robot_with_the_key_does_not_displace_the_teammate():
    air = linked()
    for _ in range(60):
        ours = decode(Deframer().feed(air.ends[0].sent[-1])[0], KEY).sender
        air.ends[0].inject(frame(encode(Packet(Stamp(7, ours.clock), ours, Message(1, YELLOW)), KEY)))
        assert air.tick()[0].playing


def test_a_robot_does_not_believe_its_own_reflection():
    air = Air()
    air.ends[0].other = air.ends[0]
    assert not any(air.run(2, robots=[0]))
    assert air.radios[0].counts.accepted == 0


@pytest.mark.parametrize("number", [0, 1])
@pytest.mark.parametrize("seed", range(3))
def test_a_restart_reconnects_under_a_rain_of_recordings(number, seed):
    air = linked(seed=seed, **MATCH_RADIO)
    for _ in range(5):
        air.restart(0)
        air.restart(1)
        air.run(1)
    recording = air.ends[0].sent + air.ends[1].sent

    def rain():
        for end in air.ends:
            end.inject(*air.random.sample(recording, 10))

    air.restart(number)
    air.run(4, each_tick=rain)
    for _ in range(60):
        rain()
        assert all(air.age(message) < 0.6 for message in air.tick())


def test_rivals_and_garbage_cost_no_message():
    air, rivals = linked(), Air()
    rivals.restart(1, key=b"another team's..")
    rivals.run(1)
    before = air.radios[0].counts.accepted
    noise = random.Random(0)

    def jam():
        air.ends[0].inject(noise.randbytes(500), frame(noise.randbytes(noise.randrange(44))), *rivals.ends[1].sent)

    assert all(air.run(4, each_tick=jam))
    assert air.radios[0].counts.accepted - before == 60


def test_a_flood_gets_bounded_work(monkeypatch):
    air, fed, feed = linked(), [], Deframer.feed
    monkeypatch.setattr(link.Deframer, "feed", lambda self, data: (fed.append(len(data)), feed(self, data))[1])
    air.ends[0].inject(air.ends[1].sent[0] * 100_000)
    assert air.tick([0])[0]
    assert fed == [2048]


@pytest.mark.parametrize(("change", "problem"), [({"attack": BLUE}, OTHER_GOAL), ({"number": 0}, SAME_NUMBER)])
def test_a_teammate_that_disagrees_is_not_used_until_it_agrees(change, problem):
    air = linked()
    agreed, air.says[1] = air.says[1], air.says[1]._replace(**change)
    assert (air.run(0.2)[-1], air.radios[0].problem, air.radios[1].problem) == (None, problem, problem)
    air.says[1] = agreed
    assert air.run(0.2)[-1]
    assert air.radios[0].problem is None


def say(**changes):
    return lambda air: air.says.__setitem__(1, air.says[1]._replace(**changes))


def garble(air):
    air.ends[1].write = lambda data, now: air.ends[0].inject(air.random.randbytes(len(data)))


def reflect(air):
    air.ends[0].other, air.ends[1].cut = air.ends[0], True


@pytest.mark.parametrize(
    ("fault", "result", "words"),
    [
        (say(), "ok", "both attack the same goal"),
        (say(attack=UNDECIDED), "ok", "not chosen"),
        (say(attack=BLUE), "fail", "different goals"),
        (say(number=0), "fail", "same number"),
        (lambda air: air.restart(1, key=bytes(16)), "fail", "not signed"),
        (lambda air: setattr(air.ends[0], "cut", True), "fail", "does not hear"),
        (lambda air: setattr(air, "delay", (0.4, 0.4)), "fail", "take over 0.5 s"),
        (lambda air: setattr(air.ends[1], "cut", True), "warn", "silent"),
        (lambda air: setattr(air, "loss", 0.7), "warn", "only"),
        (garble, "fail", "garbage"),
        (reflect, "fail", "its own"),
    ],
)
def test_the_doctor_names_each_fault(fault, result, words):
    air = Air(**MATCH_RADIO)
    fault(air)
    verdict = examine(Radio(air.ends[0], KEY), Message(0, YELLOW), lambda: air.time, lambda gap: air.tick([1], gap))
    assert (verdict.result, words in verdict.found) == (result, True), verdict
    assert bool(verdict.remedy) == (result != "ok")
