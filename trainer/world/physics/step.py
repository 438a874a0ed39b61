"""One step of physics, put together."""

from trainer.compiler.jit import Record, inlined, kernel
from trainer.compiler.maths import HALF, ONE, ZERO
from trainer.compiler.records import Records, unpack
from trainer.world.constants import Body, Constants
from trainer.world.physics import ball as rolling
from trainer.world.physics import bodies, contacts, handling


@inlined
def _contact(seats: Records, number: int, constants: Constants) -> float:
    """The distance between the centres of a robot and a ball that touch."""
    radius: float = seats[number].body.radius
    return radius + constants.arena.ball_radius


@kernel
def _push(robots: Records, seats: Records, constants: Constants, lanes: int) -> None:
    for one in range(constants.players):
        for other in range(one + 1, constants.players):
            apart = seats[one].body.radius + seats[other].body.radius
            contacts.push_apart(robots[one], robots[other], (one, other), apart, lanes)
    for number in range(constants.players):
        contacts.confine(robots[number], seats[number].body.radius, constants.arena, constants.physics.dt, lanes)


@kernel
def _squeeze(ball: Record, robots: Records, seats: Records, constants: Constants, lanes: int) -> None:
    """A ball between two robots slips out sideways if it can, and otherwise ends up half way between them."""
    for share in (ONE, HALF):
        contacts.begin_squeeze(ball, lanes)
        for number in range(constants.players):
            contacts.squeeze(ball, robots[number], number, _contact(seats, number, constants), share, lanes)
        rolling.meet_walls(ball, constants.physics, constants.arena, lanes)
    for number in range(constants.players):
        contacts.give_way(ball, robots[number], _contact(seats, number, constants), constants.physics.dt, lanes)


@inlined
def step(ball: Record, robots: Records, seats: Records, constants: Constants, lanes: int) -> None:
    arena, physics, players = constants.arena, constants.physics, constants.players
    for number in range(players):
        bodies.drive(robots[number], unpack(Body, seats[number].body), arena, physics.dt, lanes)
    if physics.solid:
        _push(robots, seats, constants, lanes)
    rolling.roll(ball, physics, lanes)
    if arena.wedge_width > ZERO:
        rolling.descend_wedge(ball, arena, physics.dt, lanes)
    for number in range(players):
        if seats[number].body.catch_speed > ZERO:
            handling.carry(ball, robots[number], number, _contact(seats, number, constants), physics.dt, lanes)
    for number in range(len(robots)):
        rolling.sweep(ball, robots[number], number, _contact(seats, number, constants), physics.dt, lanes)
    rolling.bounce(ball, physics, lanes)
    rolling.meet_walls(ball, physics, arena, lanes)
    if physics.solid:
        _squeeze(ball, robots, seats, constants, lanes)
        _push(robots, seats, constants, lanes)
    for number in range(players):
        body = unpack(Body, seats[number].body)
        handling.reach(ball, robots[number], number, body, _contact(seats, number, constants), lanes)
    handling.settle(ball, lanes)
