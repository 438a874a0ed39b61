"""A packed defence. Both robots stand side by side before the penalty area, and one comes out for a loose ball."""

from onboard.players import Drive, View
from onboard.players.scripts.moving import by_sight
from onboard.players.scripts.plane import sign, size
from onboard.players.scripts.script import Script, Tuning
from onboard.players.scripts.skills import (
    attack,
    ball_in,
    goal_spot,
    is_my_ball,
    must_play,
    nearest_opponent,
    stand,
    watch,
)


class Wall(Script):
    TUNING = Tuning(advance=0.2, impatience=0.1)

    def step(self, view: View) -> Drive:
        if view.pose is None:
            return by_sight(self, view)
        me, ball, setup, mate = watch(self, view, view.pose), ball_in(self, view, 0.0), self.setup, view.mate
        away = size(ball - me.place)
        loose = away < 3 * setup.radius or (ball.real < 0 and away < size(nearest_opponent(view, ball) - ball))
        if is_my_ball(self, view, me) and (loose or must_play(self, view)):
            return attack(self, view, me)
        line = 0.5 * setup.length
        spot = goal_spot(self, view, max(line - setup.area_x, setup.radius) + 1.5 * setup.radius)
        if mate is not None and size(complex(mate.x, mate.y) - spot) < 4 * setup.radius:
            spot += 1.2j * setup.radius * sign(me.place.imag - mate.y)
        return stand(self, view, me, spot)
