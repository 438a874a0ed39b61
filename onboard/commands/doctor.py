"""`onboard doctor`."""

from pathlib import Path
from typing import Any

import click

from onboard.commands import _options
from onboard.support.cli import PATH, json_option, print_json, say
from onboard.support.shell import quoted


@click.command()
@click.option("--profile", "profile_path", type=PATH, help="The robot's profile.")
@_options.of_run
@json_option
def command(profile_path: Path | None, as_json: bool, **given: Any) -> None:
    """Check that the robot is ready to play, and say how to fix each problem. No motor turns.

    It checks the installation, profile, policy, camera, board, referee and radio. It has the same options as
    `onboard run`, and reads any that you leave out from [run] in the profile. The exit status is 1 if a check fails.

    \b
    Example:
      onboard doctor --profile robot.toml
    """
    from onboard.diagnostics.doctor import run_checks

    findings = []
    for finding in run_checks(profile_path, given):
        findings.append(finding)
        if as_json:
            print_json(finding._asdict())
            continue
        colour = {"ok": "green", "fail": "red"}.get(finding.result, "yellow")
        click.echo(f"{click.style(f'{finding.result:<5}', fg=colour)} {finding.check:<8} {finding.found}")
        if finding.remedy:
            click.echo(f"{'':<15}{finding.remedy}")
    if failed := [finding.check for finding in findings if finding.result == "fail"]:
        say(f"Fix {', '.join(dict.fromkeys(failed))}, and run this again.")
        raise SystemExit(1)
    notes = [
        f" {words}: {', '.join(checks)}."
        for result, words in (("warn", "Read the warnings on"), ("skip", "Not checked"))
        if (checks := dict.fromkeys(finding.check for finding in findings if finding.result == result))
    ]
    then = f"onboard run --profile {quoted(profile_path)}" if profile_path else "onboard bringup --port auto"
    say(f"No fault found.{''.join(notes)} Next: {then}")
