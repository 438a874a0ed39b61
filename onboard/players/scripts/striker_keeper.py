"""The strongest script. The robot that is better placed attacks, and the other keeps goal."""

from onboard.players import Drive, View
from onboard.players.scripts.moving import by_sight
from onboard.players.scripts.script import Script, Tuning
from onboard.players.scripts.skills import attack, is_my_ball, keep_goal, must_play, watch


class StrikerKeeper(Script):
    TUNING = Tuning()

    def step(self, view: View) -> Drive:
        if view.pose is None:
            return by_sight(self, view)
        me = watch(self, view, view.pose)
        if is_my_ball(self, view, me) or must_play(self, view):
            return attack(self, view, me)
        return keep_goal(self, view, me)
