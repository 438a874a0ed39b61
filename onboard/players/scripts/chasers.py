"""Both robots chase the ball, and nobody keeps goal."""

from onboard.players import Drive, View
from onboard.players.scripts.moving import by_sight
from onboard.players.scripts.script import Script, Tuning
from onboard.players.scripts.skills import attack, watch


class Chasers(Script):
    TUNING = Tuning(advance=1.0, dodge=0.0, bank_cost=1.0, impatience=0.2)

    def step(self, view: View) -> Drive:
        if view.pose is None:
            return by_sight(self, view)
        return attack(self, view, watch(self, view, view.pose))
