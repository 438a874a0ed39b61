"""`trainer show`."""

from pathlib import Path

import click

from onboard.support.cli import PATH, print_json, say
from trainer.commands import _options as options


@click.command(epilog="Example: trainer show policy.msgpack --rules 20 --out table.png")
@options.policy_argument
@click.option(
    "--rules", type=click.IntRange(0), default=12, show_default=True, metavar="N", help="Rules for each role."
)
@click.option("--out", type=PATH, default="table.png", show_default=True, help="The picture to write.")
@options.scenario_option
@click.option("--json", "as_json", is_flag=True, help="Instead, print every state and its actions, one object a line.")
def command(policy_path: Path, rules: int, out: Path, scenario_name: str | None, as_json: bool) -> None:
    """Explain a policy in words and as a picture."""
    from trainer import habits
    from trainer.pictures.formats import check_picture
    from trainer.pictures.table_map import draw_table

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
