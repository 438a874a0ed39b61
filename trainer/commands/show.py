"""`trainer show`."""

from pathlib import Path
from typing import TYPE_CHECKING

import click

from onboard.support.cli import PATH, print_json, say
from onboard.support.shell import quoted
from trainer.commands import _options as options

if TYPE_CHECKING:
    from onboard.brain.policy import MatchPolicy


@click.command(epilog="Example: trainer show policy.msgpack --rules 20 --out table.png")
@options.policy_argument
@click.option(
    "--rules", type=click.IntRange(0), default=12, show_default=True, metavar="N", help="The most rules in a list."
)
@click.option("--out", type=PATH, default="table.png", show_default=True, help="The picture to write.")
@options.scenario_option
@click.option(
    "--json", "as_json", is_flag=True, help="Instead, print a drill's every state, or a match policy's rules."
)
def command(policy_path: Path, rules: int, out: Path, scenario_name: str | None, as_json: bool) -> None:
    """Explain a policy in words and as a picture."""
    from onboard.brain.policy import MatchPolicy
    from onboard.players.teams import open_team
    from trainer import habits
    from trainer.pictures.formats import check_picture
    from trainer.pictures.table_map import draw_table

    if isinstance(opened := open_team(policy_path).policy, MatchPolicy):
        _show_match_policy(opened, policy_path, rules, out, scenario_name, as_json)
        return
    if as_json:
        for rule in habits.every_rule(options.open_policy(policy_path, scenario_name, ())[0]):
            print_json(rule)
        return
    policy, scenario = options.open_policy(policy_path, scenario_name, ())
    check_picture(out)
    click.echo("\n".join(habits.summary(policy)))
    spent = habits.time_spent(policy, scenario)
    click.echo("\n".join(habits.commonest_rules(policy, spent, rules)))
    draw_table(out, policy, spent)
    say(f"Wrote {out}. Next: trainer eval --stress shows how far to trust it.")


def _show_match_policy(
    policy: "MatchPolicy", path: Path, most_rules: int, out: Path, scenario_name: str | None, as_json: bool
) -> None:
    from trainer.explaining.decisions import decisions_of
    from trainer.explaining.rules import description, rules_of
    from trainer.pictures.formats import check_picture
    from trainer.pictures.match_map import draw_match_policy

    _, scenario = options.open_match([str(path)], scenario_name, ())
    if not as_json:
        check_picture(out)
    decisions = decisions_of(policy, scenario)
    rules = list(rules_of(decisions, most_rules, scenario.robot.radius))
    if as_json:
        for rule in rules:
            print_json(rule.fields())
        return
    click.echo("\n".join(description(policy, decisions, rules)))
    draw_match_policy(out, decisions, scenario.field)
    say(f"Wrote {out}. Next, to see single choices: trainer play {quoted(path)} striker-keeper --replay match.html")
