"""`trainer identify`."""

from pathlib import Path

import click

from onboard.support.cli import PATH, json_option, print_json, say
from onboard.support.shell import quoted

_EXAMPLES = """\b
Examples:
  trainer identify logs --base junior-match --out measured.toml
  trainer identify --rehearse --base junior-match --out measured.toml
"""


@click.command(epilog=_EXAMPLES)
@click.argument("logs", metavar="LOG...", type=PATH, nargs=-1)
@click.option(
    "--base", "base_name", metavar="SCENARIO", required=True, help="The scenario with your field, sizes and parts."
)
@click.option("--out", type=PATH, required=True, help="The scenario to write.")
@click.option(
    "--robot", type=click.IntRange(0, 1), default=0, help="With 1, the logs are of a second robot that differs."
)
@click.option("--plot", type=PATH, help="The logged motion beside the fitted one.  [default: --out, as .png]")
@click.option("--rehearse", is_flag=True, help="With no log: rehearse `onboard measure` on the base's own robot.")
@json_option
def command(
    logs: tuple[Path, ...], base_name: str, out: Path, robot: int, plot: Path | None, rehearse: bool, as_json: bool
) -> None:
    """Fit a scenario to your robot, from the log of `onboard measure` or from match logs.

    If you give a folder, its newest log is used. A number that the logs cannot tell is listed, and keeps the value
    that it has in the base scenario.
    """
    from tempfile import TemporaryDirectory

    from onboard.logs.folder import newest_log
    from onboard.support.files import check_writable, refuse_to_overwrite, write_bytes
    from trainer.identification import identify, report
    from trainer.identification.trace import read_trace
    from trainer.pictures.formats import check_picture
    from trainer.pictures.identified import draw_identified
    from trainer.scenarios import load_scenario

    if bool(logs) == rehearse:
        raise click.UsageError("Give either the logs of your robot, or --rehearse.")
    team = load_scenario(base_name)
    base = team.for_robot(robot)
    paths = list({path.resolve(): path for path in (newest_log(log) if log.is_dir() else log for log in logs)}.values())
    report.check_destination(out)
    plot = plot or out.with_suffix(".png")
    refuse_to_overwrite([out, plot], [*paths, Path(base_name)])
    check_writable(out)
    check_picture(plot)
    if rehearse:
        from trainer.rehearsal.measuring import plan_measuring, rehearse_measuring

        say("Rehearsing the routine. The simulated robot has random errors, so it differs a little from the base.")
        with TemporaryDirectory() as folder:
            trace = read_trace([rehearse_measuring(plan_measuring(base), base, Path(folder))])
    else:
        trace = read_trace(paths)
    found = identify(trace, base)
    write_bytes(out, report.scenario_text(found.findings, team, base_name, out, robot).encode())
    draw_identified(plot, found, base)
    print_json(report.fields(found.findings, base)) if as_json else click.echo(report.table(found.findings, base))
    say(f"Wrote {out} and {plot}. Look at the picture, then: trainer fit {quoted(out)}")
