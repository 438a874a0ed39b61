"""`trainer show`."""

from pathlib import Path
from typing import TYPE_CHECKING

import click

from onboard.support.cli import PATH, print_json, say
from onboard.support.errors import InputError
from onboard.support.shell import quoted
from trainer.commands import _options as options

if TYPE_CHECKING:
    from onboard.brain.policy import MatchPolicy, NetworkPolicy


@click.command(epilog="Example: trainer show policy.msgpack --rules 20 --out table.png")
@options.policy_argument
@click.option(
    "--rules",
    type=click.IntRange(0),
    default=12,
    show_default=True,
    metavar="N",
    help="The longest list of rules to print.",
)
@click.option("--out", type=PATH, default="table.png", show_default=True, help="The picture to write.")
@options.scenario_option
@click.option(
    "--json", "as_json", is_flag=True, help="Print JSON: every state of a drill's table, or a match policy's rules."
)
def command(policy_path: Path, rules: int, out: Path, scenario_name: str | None, as_json: bool) -> None:
    """Explain a policy in words and as a picture.

    POLICY is a file that `trainer fit` wrote.
    """
    from onboard.brain.policy import MatchPolicy, NetworkPolicy
    from onboard.players.teams import open_team
    from trainer.explaining import drill_tables
    from trainer.pictures.formats import check_picture
    from trainer.pictures.table_map import draw_table

    if (opened := open_team(policy_path).policy) is None:
        remedy = f"To see how it plays, use: trainer play {quoted(policy_path)} chasers --replay match.html"
        raise InputError(policy_path, "is written in Python, and this command explains only trained policies", remedy)
    if isinstance(opened, MatchPolicy):
        _show_match_policy(opened, policy_path, rules, out, scenario_name, as_json)
        return
    if isinstance(opened, NetworkPolicy):
        _show_network(opened, policy_path, out, scenario_name, as_json)
        return
    if as_json:
        for rule in drill_tables.every_rule(options.open_policy(policy_path, scenario_name, ())[0]):
            print_json(rule)
        return
    policy, scenario = options.open_policy(policy_path, scenario_name, ())
    check_picture(out)
    click.echo("\n".join(drill_tables.summary(policy)))
    spent = drill_tables.time_spent(policy, scenario)
    click.echo("\n".join(drill_tables.most_used_rules(policy, spent, rules)))
    draw_table(out, policy, spent)
    say(f"Wrote {out}. Next, to see how it plays with larger errors: trainer eval {quoted(policy_path)} --stress")


def _show_network(policy: "NetworkPolicy", path: Path, out: Path, scenario_name: str | None, as_json: bool) -> None:
    from trainer.explaining.network import summary
    from trainer.pictures.formats import check_picture
    from trainer.pictures.network_map import draw_network

    if as_json:
        raise InputError(path, "is a network, which has no states or rules to list", "Leave out --json.")
    _, scenario = options.open_drill(path, scenario_name, ())
    check_picture(out)
    click.echo("\n".join(summary(policy)))
    draw_network(out, policy, scenario)
    say(f"Wrote {out}. Next, to see it move: trainer watch {quoted(path)}")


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
