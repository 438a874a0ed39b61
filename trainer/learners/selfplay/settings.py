"""The table `[learners.self-play]` of a match scenario."""

from typing import Annotated, Literal

from msgspec import Meta, field

from onboard.support.settings import Settings
from trainer.scenarios.schema import Reward, Share

USUAL_EPISODES = {"table": 240_000, "network": 130_000}
"""Each takes about three minutes of one core."""

Step = Annotated[float, Meta(gt=0, le=10)]


class SelfPlaySettings(Settings, frozen=True):
    model: Literal["table", "network"] = "table"
    episodes: Annotated[int, Meta(ge=1, le=10**9)] | None = None
    """Counted as if each lasted its whole `training.episode_s`. With none given, the model's USUAL_EPISODES."""
    hidden: Annotated[tuple[Annotated[int, Meta(ge=1, le=256)], ...], Meta(min_length=1, max_length=4)] = (64, 64)
    alpha: Step = 0.03
    """The step for tables."""
    network_alpha: Step = 0.003
    skills_alpha: Share = 0.015
    """The step for the steering's numbers. Zero leaves them at their defaults."""
    final_alpha_share: Share = 0.2
    doubt: Annotated[float, Meta(gt=0, le=1e6)] = 0.3
    """Added to the mean square of a table's gradient, so that a few lucky visits move it little."""
    beta: Share = 0.05
    """The baseline's step."""
    gamma: Share = 0.99
    """The discount for each decision, like `lambda`."""
    lambda_: Share = field(default=0.93, name="lambda")
    entropy: Share = 0.005
    """A bonus for keeping choices open, which fades to nothing as training ends."""
    progress: Reward = 0.05
    """The reward for each metre that the ball moves toward the goal. It fades to a tenth. A goal is worth 1."""
    sent_off: Reward = -1.2
    foul: Reward = -0.15
    """For pushing and for multiple defence."""
    own_goal: Reward = 0.0
    """On top of the goal that is conceded. The other team gains as much, so it learns to provoke own goals."""
    newest_share: Share = 0.25
    """The share of the worlds in which the policy plays itself. In the rest it plays a frozen snapshot."""
    quirks: Annotated[float, Meta(ge=0, le=20)] = 6.0
    """How strongly a snapshot is given random likes and dislikes, so that the policy meets more styles than its own."""
    snapshots: Annotated[int, Meta(ge=1, le=100)] = 40
    """How many of the latest are kept."""
