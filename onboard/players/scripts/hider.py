"""The striker hides the ball behind its body, backs up the wing with it, and spins round to shoot."""

from onboard.players import Drive, View
from onboard.players.scripts.moving import Me, by_sight, drive, past, toward
from onboard.players.scripts.plane import at_most, sign, size, unit
from onboard.players.scripts.script import Script, Tuning
from onboard.players.scripts.skills import attack, is_my_ball, keep_goal, must_play, nearest_opponent, watch

_LONGEST_S = 3.0


def _hide(script: Script, view: View, me: Me) -> Drive:
    setup, opponent = script.setup, nearest_opponent(view, me.place)
    spot = complex(0.27 * setup.length, 0.22 * setup.width * sign(me.place.imag))
    velocity = past(me, at_most(toward(script, me, spot, 4.0), 0.6 * setup.speed), opponent, 2.5 * setup.radius)
    away = unit(me.place - setup.goal_x) + unit(me.place - opponent) * (size(me.place - opponent) < 5 * setup.radius)
    return drive(script, me, velocity, away + 0.7j * sign(me.place.imag), False)


class Hider(Script):
    TUNING = Tuning(curve=0.1, advance=0.1, grip=0.45, bank_cost=1.0)

    def step(self, view: View) -> Drive:
        if view.pose is None:
            return by_sight(self, view)
        me, setup = watch(self, view, view.pose), self.setup
        if not (is_my_ball(self, view, me) or must_play(self, view)):
            return keep_goal(self, view, me)
        if me.held and setup.catch_speed > 0 and me.place.real < 0.18 * setup.length and self.held_s < _LONGEST_S:
            return _hide(self, view, me)
        return attack(self, view, me)
