"""Teams whose results are known beforehand."""

from onboard.players import Drive


class Strategy:
    """Gets behind the ball, and pushes it at the goal."""

    def __init__(self, setup):
        self.setup = setup

    def step(self, view):
        if not (view.ball and view.goal) or (self.setup.number and view.mate):
            return Drive()
        if view.held:
            return Drive(forward=0.5, turn=3 * view.goal.bearing, kick=abs(view.goal.bearing) < 0.15, dribble=True)
        return Drive(forward=0.7 * (abs(view.ball.bearing) < 0.5), turn=4 * view.ball.bearing, dribble=True)


class Statue:
    def __init__(self, setup):
        pass

    def step(self, view):
        return Drive()


class Broken(Statue):
    def step(self, view):
        return Drive(forward=1 / (view.playing_s < 1))
