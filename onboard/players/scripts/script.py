"""What the match scripts remember between steps, and the numbers that shape their skills."""

from typing import NamedTuple

from onboard.players import Setup


class Tuning(NamedTuple):
    """Seconds and radians. Distances are in robot radii, and speeds are shares of the robot's best."""

    turn_gain: float = 9.0
    turn_damping: float = 1.0
    drive_gain: float = 7.0
    braking: float = 0.8
    side_margin: float = 1.1
    end_margin: float = 1.6
    edge_gain: float = 5.0
    line_retreat: float = 0.1
    # Fetching the ball.
    intercept: float = 0.6
    follow: float = 0.5
    closing_gain: float = 5.0
    closing_speed: float = 0.5
    catch_angle: float = 0.6
    standoff: float = 1.0
    curve: float = 0.4
    contested_curve: float = 0.9
    clearance: float = 1.9
    face_goal: float = 0.25
    care: float = 0.6
    contest_range: float = 2.0
    edge_curve: float = 0.4
    block: float = 0.7
    # Carrying it.
    grip: float = 0.6
    thrust: float = 0.8
    pivot: float = 3.0
    advance: float = 0.6
    dodge: float = 0.6
    dodge_range: float = 5.0
    inward: float = 0.4
    # Shooting.
    blocker: float = 1.25
    blocker_speed: float = 0.08
    hidden_slack: float = 0.1
    turn_cost: float = 0.03
    bank_cost: float = 0.04
    bank_bounce: float = 0.6
    shot_margin: float = 0.04
    shot_slack: float = 0.02
    impatience: float = 0.02
    swing_cost: float = 0.008
    aim_lead: float = 0.01
    # Keeping goal.
    keeper_depth: float = 3.8
    keeper_advance: float = 0.2
    keeper_lead: float = 0.15
    keeper_gain: float = 9.0
    keeper_gap: float = 2.0
    area_gap: float = 1.5
    # Choosing who attacks.
    wrong_side_cost: float = 0.7
    keeper_bias: float = 1.0
    loyalty: float = 0.7
    patience: float = 1.5


class Script:
    TUNING = Tuning()

    def __init__(self, setup: Setup, tuning: Tuning | None = None) -> None:
        self.setup, self.tuning = setup, tuning or self.TUNING
        self.sent, self.sent_turn = 0j, 0.0
        self.ball_was, self.still_s, self.held_s = 0j, 0.0, 0.0
        self.attacking = setup.number == 0
        self.opening = 1 + 0j
