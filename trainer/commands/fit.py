"""`trainer fit`."""

import time
from pathlib import Path
from threading import Event
from typing import TYPE_CHECKING

import click

from onboard.support.cli import PATH, json_option, print_json, say
from onboard.support.errors import InputError
from onboard.support.files import refuse_to_overwrite
from onboard.support.shell import quoted
from trainer.commands._options import seed_option, set_option, threads_option
from trainer.methods import LEARNERS, SELF_PLAY

if TYPE_CHECKING:
    from trainer.fitting import AnyFit

_SECONDS_BETWEEN_CHECKPOINTS = 60
_INTERRUPTED = 130


@click.command(epilog="Example: trainer fit junior-match --out team.msgpack --curve curve.png")
@click.argument("scenario_name", metavar="[SCENARIO]", default="midsize")
@click.option(
    "--method",
    type=click.Choice(list(LEARNERS), case_sensitive=False),
    default="reinforce",
    show_default=True,
    help="The learner for a drill.",
)
@click.option(
    "--model",
    type=click.Choice(["table", "network"], case_sensitive=False),
    help="For a match: a sum of small tables, or a small network.  [default: table]",
)
@seed_option
@threads_option
@click.option("--out", type=PATH, default="policy.msgpack", show_default=True, help="The policy file to write.")
@click.option(
    "--episodes", type=click.IntRange(1), metavar="N", help="How many to learn from.  [default: the scenario's]"
)
@set_option
@click.option("--curve", type=PATH, help="Also draw the learning curve in this picture.")
@click.option("--resume", is_flag=True, help="Continue an unfinished run from its checkpoint, which is beside --out.")
@json_option
def command(
    scenario_name: str,
    method: str,
    model: str | None,
    seed: int,
    threads: int | None,
    out: Path,
    episodes: int | None,
    assignments: tuple[str, ...],
    curve: Path | None,
    resume: bool,
    as_json: bool,
) -> None:
    """Train a team for matches or a drill, and write its policy.

    SCENARIO is a file from `trainer init`, or a built-in name. For whole matches, use junior-match. The drills are
    midsize (the default), junior, junior-open, ikenoue and abe.

    If you press Ctrl-C, the best policy so far is written.
    """
    from trainer.checkpoints import checkpoint_beside, restore_checkpoint
    from trainer.fitting import begin_fit
    from trainer.match_fitting import YARDSTICK
    from trainer.pictures.formats import check_picture
    from trainer.progress import graceful_stop
    from trainer.saving import check_destination, save_trained
    from trainer.scenarios import MatchScenario, changed, load_scenario, parse_changes

    scenario = load_scenario(scenario_name, parse_changes(assignments))
    is_match = isinstance(scenario, MatchScenario)
    if model and not is_match and (model == "network") != (method == "gaussian"):
        remedy = "Leave out --model. In a drill, --method gaussian trains a network, and the others train a table."
        raise InputError(scenario.name, f"is a drill, in which {method} cannot train a {model}", remedy)
    learner, given = SELF_PLAY if is_match else method, {"episodes": episodes, "model": is_match and model}
    scenario = changed(scenario, {f"learners.{learner}.{name}": value for name, value in given.items() if value})
    check_destination(out)
    checkpoint = checkpoint_beside(out)
    if checkpoint.exists() and not resume:
        remedy = "To continue it, add --resume. To start again, delete this file."
        raise InputError(checkpoint, "holds an unfinished run", remedy)
    if curve:
        check_picture(curve)
        refuse_to_overwrite([curve], [out])
    say(f"Teaching {scenario.name} by {learner}. The first run on a machine also compiles the simulator.")
    fit = begin_fit(scenario, method, seed, threads)
    if resume:
        restore_checkpoint(checkpoint, fit)
    with graceful_stop() as interrupted:
        _learn(fit, checkpoint, interrupted)
        policy, score = fit.export()
        saved = save_trained(out, policy, fit.headline, finished=fit.finished)
        if fit.finished:
            checkpoint.unlink(missing_ok=True)
    if saved.note:
        say(saved.note)
    if as_json:
        spent = {"training_episodes": fit.episodes, "ticks": fit.ticks, "seconds": fit.seconds}
        print_json({**saved.score, **spent, **fit.notes(), "finished": fit.finished, "file": str(saved.path)})
    else:
        click.echo(f"Against the script {YARDSTICK}, which it never met in training: {score}" if is_match else score)
        for name, value in fit.notes().items():
            click.echo(f"{name.replace('_', ' ')}: {value:g}")
    if curve:
        from trainer.pictures.charts import draw_curve

        draw_curve(curve, fit)
        say(f"Wrote {curve}.")
    if not fit.finished:
        how_to_resume = " To continue, run the same command with --resume." if checkpoint.exists() else ""
        say(f"Stopped early. {saved.problem or f'Wrote the best policy so far to {saved.path}.'}{how_to_resume}")
        raise SystemExit(_INTERRUPTED)
    if saved.problem:
        raise click.ClickException(saved.problem)
    typed = quoted(saved.path)
    then = f"play {typed} striker-keeper" if is_match else f"watch {typed}, then trainer rehearse {typed}"
    say(f"Wrote {saved.path}. Next: trainer {then}")


def _learn(fit: "AnyFit", checkpoint: Path, interrupted: Event) -> None:
    """Learn until finished or interrupted. Always leave a checkpoint, in case the scoring is interrupted."""
    from trainer.checkpoints import save_checkpoint
    from trainer.progress import progress, say_if_possible

    last_saved, warned, stop = time.monotonic(), False, fit.finished
    with progress("Learning", fit.learner.stages) as update:
        while not stop:
            fit.advance()
            update(len(fit.curve), fit.status)
            stop = fit.finished or interrupted.is_set()
            if stop or time.monotonic() - last_saved > _SECONDS_BETWEEN_CHECKPOINTS:
                try:
                    save_checkpoint(checkpoint, fit)
                except InputError as error:
                    if not warned and not fit.finished:
                        say_if_possible(f"{checkpoint} {error.cause}. The policy will still be written.")
                    warned = True
                last_saved = time.monotonic()
