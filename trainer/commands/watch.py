"""`trainer watch`."""

from pathlib import Path

import click

from onboard.support.cli import PATH, say
from onboard.support.shell import quoted
from trainer.commands import _options as options
from trainer.commands._stopping import kill_as_ctrl_c


@click.command(epilog="Example: trainer watch policy.msgpack --episodes 3 --out play.mp4")
@options.policy_argument
@click.option("--out", type=PATH, default="watch.mp4", show_default=True, help="The video to write.")
@options.episodes_option(5, most=1000)
@options.scenario_option
@options.alone_option
@options.seed_option
@options.set_option
@kill_as_ctrl_c()
def command(
    policy_path: Path,
    out: Path,
    episodes: int,
    scenario_name: str | None,
    alone: str | None,
    seed: int,
    assignments: tuple[str, ...],
) -> None:
    """Film a drill, with each robot's state and action.

    POLICY is a policy file, FILE.py or the name of a built-in script. To film a match, use `trainer play --video`.
    """
    from trainer.pictures.watching import film
    from trainer.progress import progress

    team, scenario = options.open_drill(policy_path, scenario_name, assignments)
    with progress("Filming", episodes) as update:
        score = film(
            out, team, scenario, episodes, seed, alone, lambda s: update(s.episodes, f"{s.goal_rate:.0%} goals")
        )
    say(f"Wrote {out}. The team scored in {score.goal_rate:.0%} of {episodes} episodes.")
    if team.policy:
        say(f"Next, to read the policy's rules: trainer show {quoted(policy_path)}")
