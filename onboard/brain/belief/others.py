"""The teammate, by its band or its radio, and the other robots in sight."""

from onboard.brain.belief.pose import place_of
from onboard.brain.belief.state import LONG_AGO, Belief, Pose, Track
from onboard.brain.setup import Setup
from onboard.brain.signals import FAR, NO_READING, UNSEEN, Polar, Report, Senses

_GONE_S = 1.0
_REMEMBER_S = 0.6
_GAIN = 0.6
_NEVER = 1e9


def has_mate(belief: Belief) -> bool:
    return belief.mate.age < _GONE_S


def is_present(track: Track) -> bool:
    return track.age < _REMEMBER_S


def _same_within(setup: Setup) -> float:
    """The square of the distance within which two sightings can be one robot."""
    return (3.5 * setup.radius) ** 2


def _apart(track: Track, x: float, y: float) -> float:
    return (x - track.x) * (x - track.x) + (y - track.y) * (y - track.y)


def _move(track: Track, x: float, y: float, gain: float) -> None:
    track.x += gain * (x - track.x)
    track.y += gain * (y - track.y)


def follow_band(belief: Belief, senses: Senses, setup: Setup) -> None:
    mate, pose, seen = belief.mate, belief.pose, senses.mate.range != UNSEEN
    x, y = place_of(pose, senses.mate)
    share = setup.goal_x / (FAR * 0.001) if senses.mate.range >= FAR else 1.0
    x, y = pose.x + (x - pose.x) * share, pose.y + (y - pose.y) * share
    gain = _GAIN if (belief.mate_sighted_s < 0.1) & (_apart(mate, x, y) < _same_within(setup)) else 1.0
    _move(mate, x, y, gain if seen else 0.0)
    mate.age = 0.0 if seen else mate.age + belief.dt
    belief.mate_sighted_s = 0.0 if seen else belief.mate_sighted_s + belief.dt


def hear_mate(belief: Belief, senses: Senses, setup: Setup) -> None:
    """A message is late, so a fresh sighting that agrees with it is the better place."""
    mate, radio = belief.mate, senses.radio
    x, y, heard = radio.x * 0.001, radio.y * 0.001, radio.heard != 0
    sighted = (belief.mate_sighted_s < 0.1) & (_apart(mate, x, y) < _same_within(setup))
    gain = 0.2 if sighted else 1.0
    placed = heard & (radio.located != 0) & (belief.pose.located != 0)
    _move(mate, x, y, gain if placed else 0.0)
    if heard:
        mate.age = LONG_AGO if radio.playing == 0 else 0.0 if placed else mate.age
        belief.mate_held, belief.mate_stopped = radio.held, radio.playing == 0
    belief.mate_held = (belief.mate_held != 0) & (mate.age < 0.3)


def report_of(belief: Belief) -> Report:
    """What to tell the teammate. A ball that came from the teammate is not told back as news."""
    pose, ball = belief.pose, belief.ball
    age_ms = int(ball.own_age * 1000.0) if ball.own_age < 60.0 else NO_READING
    x, y, vx, vy = int(ball.x * 1000.0), int(ball.y * 1000.0), int(ball.vx * 1000.0), int(ball.vy * 1000.0)
    located, held = pose.located != 0, belief.held != 0
    return Report(True, True, located, int(pose.x * 1000.0), int(pose.y * 1000.0), held, age_ms, x, y, vx, vy)


def _sighting(pose: Pose, seen: Polar, mate: Track) -> tuple[float, float, float]:
    x, y = place_of(pose, seen)
    return x, y, _apart(mate, x, y) if (seen.range != UNSEEN) & (seen.range < FAR) else _NEVER


def _cost(track: Track, x: float, y: float, gate: float) -> float:
    """A track that is near is the best. Failing that, the oldest is used again."""
    apart = _apart(track, x, y)
    cost = apart if is_present(track) & (apart < gate) else gate + LONG_AGO - min(track.age, LONG_AGO)
    return cost if track.age > 0.0 else _NEVER


def _absorb(track: Track, x: float, y: float, chosen: bool, continues: bool) -> None:
    gain = _GAIN if continues & (track.age < 0.1) else 1.0
    _move(track, x, y, gain if chosen else 0.0)
    track.age = 0.0 if chosen else track.age


def _assign(belief: Belief, x: float, y: float, from_mate: float, nearest: float, gate: float) -> None:
    is_mate = from_mate <= nearest
    _move(belief.mate, x, y, _GAIN if is_mate & (belief.mate_sighted_s > 0.0) else 0.0)
    belief.mate_sighted_s = 0.0 if is_mate else belief.mate_sighted_s
    other = (from_mate < _NEVER) & (not is_mate)
    a, b, c = _cost(belief.first, x, y, gate), _cost(belief.second, x, y, gate), _cost(belief.third, x, y, gate)
    best = min(a, min(b, c))
    _absorb(belief.first, x, y, other & (a == best), best < gate)
    _absorb(belief.second, x, y, other & (a != best) & (b == best), best < gate)
    _absorb(belief.third, x, y, other & (a != best) & (b != best), best < gate)


def follow_robots(belief: Belief, senses: Senses, setup: Setup) -> None:
    """The robot nearest to where the teammate should be is the teammate. The rest are opponents."""
    gate, robots, step = _same_within(setup), senses.robots, belief.dt + 1e-6
    belief.first.age += step
    belief.second.age += step
    belief.third.age += step
    ax, ay, a = _sighting(belief.pose, robots.first, belief.mate)
    bx, by, b = _sighting(belief.pose, robots.second, belief.mate)
    cx, cy, c = _sighting(belief.pose, robots.third, belief.mate)
    nearest = min(min(a, b), min(c, 0.6 * gate)) if has_mate(belief) else -1.0
    _assign(belief, ax, ay, a, nearest, gate)
    _assign(belief, bx, by, b, nearest, gate)
    _assign(belief, cx, cy, c, nearest, gate)
