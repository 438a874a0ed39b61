"""The strongest script. The robot that is better placed attacks, and the other keeps goal."""

from onboard.players import Drive, View
from onboard.players.scripts.moving import by_sight
from onboard.players.scripts.script import Script, Tuning
from onboard.players.scripts.skills import attack, is_my_ball, keep_goal, must_play, watch


class StrikerKeeper(Script):
    TUNING = Tuning(
        turn_gain=8.86,
        turn_damping=1.02,
        drive_gain=8.7,
        braking=0.59,
        side_margin=0.482,
        end_margin=0.499,
        edge_gain=17.4,
        line_retreat=0.0553,
        intercept=0.3,
        follow=0.487,
        closing_gain=3.22,
        closing_speed=0.609,
        catch_angle=1.42,
        standoff=0.892,
        curve=0.0995,
        contested_curve=0.507,
        clearance=2.62,
        face_goal=0.418,
        care=0.234,
        contest_range=3.06,
        edge_curve=0.484,
        block=0.471,
        grip=0.142,
        thrust=0.833,
        pivot=0.837,
        advance=0.319,
        dodge=0.434,
        dodge_range=2.95,
        inward=0.365,
        blocker=0.647,
        blocker_speed=0.105,
        hidden_slack=0.252,
        turn_cost=0.0823,
        bank_cost=0.0265,
        bank_bounce=0.736,
        shot_margin=0.0212,
        shot_slack=0.0312,
        impatience=0.0155,
        swing_cost=0.0121,
        aim_lead=0.011,
        keeper_depth=1.14,
        keeper_advance=0.345,
        keeper_lead=0.058,
        keeper_gain=3.31,
        keeper_gap=4.64,
        area_gap=1.9,
        wrong_side_cost=1.11,
        keeper_bias=0.717,
        loyalty=1.5,
        patience=2.54,
    )
    """Found by `python -m trainer.baselines.tuning junior-match`."""

    def step(self, view: View) -> Drive:
        if view.pose is None:
            return by_sight(self, view)
        me = watch(self, view, view.pose)
        if is_my_ball(self, view, me) or must_play(self, view):
            return attack(self, view, me)
        return keep_goal(self, view, me)
