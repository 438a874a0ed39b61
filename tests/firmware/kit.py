"""The least that `onboard run` needs to drive a real port."""

import cv2

from onboard.brain.drill.state import ROWS_A_STATE
from onboard.brain.policy import Policy, save_policy
from onboard.brain.settings import ROLES, Action, Brain, Grid, StateSpace
from onboard.profile import save_profile
from tests.vision.world import JUNIOR


def write_kit(folder, frames):
    """Return the options for a policy that chases the ball and kicks it once held, on photos of a ball ahead."""
    chase = Action("chase", toward="ball", forward=0.75, kick=1.5, dribble=True)
    state = StateSpace(Grid(), Grid(), Grid(), stall_s=0)
    brain = Brain(state, (chase, Action("rest")))
    save_policy(folder / "chase.policy", Policy(brain, dict.fromkeys(ROLES, bytes(state.size * ROWS_A_STATE))))
    save_profile(folder / "robot.toml", JUNIOR.profile())
    photos = folder / "photos"
    photos.mkdir()
    cv2.imwrite(str(photos / "0.jpg"), JUNIOR.photo(ball=(0.4, 0)))
    for number in range(1, frames):
        (photos / f"{number}.jpg").hardlink_to(photos / "0.jpg")
    files = ["--policy", folder / "chase.policy", "--profile", folder / "robot.toml", "--camera", photos]
    return [*files, "--role", "passer", "--attack", "yellow", "--wheels-up"]
