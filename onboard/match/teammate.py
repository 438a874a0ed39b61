"""The radio in the tick: what the brain hears from its teammate, and what it says back."""

import math

from onboard.brain.belief.others import has_mate
from onboard.brain.belief.state import Belief
from onboard.brain.controller import Controller
from onboard.brain.senses import polar_at
from onboard.brain.signals import NO_READING, Polar, Report
from onboard.radio.link import Radio
from onboard.radio.message import ATTACKS, Message


def hear(radio: Radio, now: float) -> Report:
    """A message is news only in the tick in which it arrives."""
    accepted = radio.counts.accepted
    message = radio.poll(now)
    if message is None or radio.counts.accepted == accepted:
        return Report()
    measures = message.x, message.y, message.ball_x, message.ball_y, message.ball_vx, message.ball_vy
    x, y, *ball = (round(1000 * measure) for measure in measures)
    # The radio has added the time on the way, which the belief allows for by itself.
    age_ms = round(1000 * (message.ball_age - radio.round_trip / 2)) if message.ball_seen else NO_READING
    return Report(True, bool(message.playing), bool(message.located), x, y, bool(message.held), age_ms, *ball)


def mate_by_radio(belief: Belief) -> Polar:
    """The sighting that the teammate's band would give."""
    pose, mate = belief.pose, belief.mate
    if not (has_mate(belief) and pose.located):
        return Polar()
    x, y = mate.x - pose.x, mate.y - pose.y
    return polar_at(math.atan2(y, x) - math.atan2(pose.sin, pose.cos), math.hypot(x, y))


def message_of(controller: Controller, attack: str | None, playing: bool) -> Message:
    """`attack` is None while the robot has not been told its goal."""
    message = Message(controller.setup.number, ATTACKS[attack])
    if not playing:
        return message
    report, pose = controller.report(), controller.belief.pose
    return message._replace(
        playing=True,
        located=report.located,
        x=report.x / 1000,
        y=report.y / 1000,
        heading=math.atan2(pose.sin, pose.cos),
        ball_seen=report.located and report.ball_age_ms != NO_READING,
        ball_x=report.ball_x / 1000,
        ball_y=report.ball_y / 1000,
        ball_vx=report.ball_vx / 1000,
        ball_vy=report.ball_vy / 1000,
        ball_age=report.ball_age_ms / 1000,
        held=report.held,
    )
