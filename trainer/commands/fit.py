"""`trainer fit`."""

import shlex
import time
from pathlib import Path
from threading import Event
from typing import TYPE_CHECKING

import click

from onboard.support.cli import PATH, json_option, print_json, say
from onboard.support.errors import InputError
from onboard.support.files import refuse_to_overwrite
from trainer.commands._options import seed_option, set_option, threads_option
from trainer.methods import LEARNERS

if TYPE_CHECKING:
    from trainer.fitting import Fit

_SECONDS_BETWEEN_CHECKPOINTS = 60
_INTERRUPTED = 130
_ADVICE = "Try more --episodes, and see with `trainer watch` whether these starts and actions allow a goal."


@click.command(epilog="Example: trainer fit junior --out team.msgpack --curve curve.png")
@click.argument("scenario_name", metavar="[SCENARIO]", default="midsize")
@click.option(
    "--method", type=click.Choice(list(LEARNERS), case_sensitive=False), default="reinforce", show_default=True
)
@seed_option
@threads_option
@click.option("--out", type=PATH, default="policy.msgpack", show_default=True, help="The policy file to write.")
@click.option(
    "--episodes", type=click.IntRange(1), metavar="N", help="How many to learn from.  [default: the scenario's]"
)
@set_option
@click.option("--curve", type=PATH, help="Also draw the learning curve in this picture.")
@click.option("--resume", is_flag=True, help="Go on from the checkpoint that an unfinished run left beside --out.")
@json_option
def command(
    scenario_name: str,
    method: str,
    seed: int,
    threads: int | None,
    out: Path,
    episodes: int | None,
    assignments: tuple[str, ...],
    curve: Path | None,
    resume: bool,
    as_json: bool,
) -> None:
    """Teach a team to pass and score, and write its policy.

    SCENARIO is midsize (the default), junior, junior-open, ikenoue, abe, or a file from `trainer init`.
    Ctrl-C keeps the best policy so far.
    """
    from trainer.checkpoints import checkpoint_beside, restore_checkpoint
    from trainer.fitting import Fit
    from trainer.pictures.formats import check_picture
    from trainer.progress import polite_interrupt
    from trainer.saving import Headline, check_destination, save_trained
    from trainer.scenarios import load_drill, parse_changes

    changes = parse_changes(assignments) | ({f"learners.{method}.episodes": episodes} if episodes else {})
    scenario = load_drill(scenario_name, changes)
    check_destination(out)
    checkpoint = checkpoint_beside(out)
    if checkpoint.exists() and not resume:
        raise InputError(checkpoint, "holds an unfinished run", "Add --resume to go on, or delete it to start afresh.")
    if curve:
        check_picture(curve)
        refuse_to_overwrite([curve], [out])
    say(f"Teaching {scenario.name} by {method}. The first run on a machine also compiles the simulator.")
    fit = Fit(scenario, method, seed, threads)
    if resume:
        restore_checkpoint(checkpoint, fit)
    with polite_interrupt() as interrupted:
        _learn(fit, checkpoint, interrupted)
        policy, score = fit.export()
        saved = save_trained(out, policy, Headline("goal_rate", "goals", 0.5, _ADVICE), finished=fit.finished)
        if fit.finished:
            checkpoint.unlink(missing_ok=True)
    if saved.note:
        say(saved.note)
    if as_json:
        spent = {"training_episodes": fit.episodes, "ticks": fit.ticks, "seconds": fit.seconds}
        print_json({**saved.score, **spent, **fit.learner.notes(), "finished": fit.finished, "file": str(saved.path)})
    else:
        click.echo(score)
        for name, value in fit.learner.notes().items():
            click.echo(f"{name.replace('_', ' ')}: {value:g}")
    if curve:
        from trainer.pictures.charts import draw_curve

        draw_curve(curve, fit)
        say(f"Wrote {curve}.")
    if not fit.finished:
        go_on = " To go on, add --resume." if checkpoint.exists() else ""
        say(f"Stopped early. {saved.problem or f'Wrote the best policy so far to {saved.path}.'}{go_on}")
        raise SystemExit(_INTERRUPTED)
    if saved.problem:
        raise click.ClickException(saved.problem)
    typed = shlex.quote(str(saved.path))
    say(f"Wrote {saved.path}. Next: trainer watch {typed}, then trainer rehearse {typed}")


def _learn(fit: "Fit", checkpoint: Path, interrupted: Event) -> None:
    """Learn until finished or interrupted. Either way leave a checkpoint, in case scoring is cut short."""
    from trainer.checkpoints import save_checkpoint
    from trainer.progress import progress, remark

    last_saved, warned, stop = time.monotonic(), False, fit.finished
    with progress("Learning", fit.learner.stages) as update:
        while not stop:
            fit.advance()
            update(len(fit.curve), f"{fit.episodes:,} episodes, {fit.curve[-1][2]:.1%} goals, best {fit.best_rate:.1%}")
            stop = fit.finished or interrupted.is_set()
            if stop or time.monotonic() - last_saved > _SECONDS_BETWEEN_CHECKPOINTS:
                try:
                    save_checkpoint(checkpoint, fit)
                except InputError as error:
                    if not warned and not fit.finished:
                        remark(f"{checkpoint} {error.cause}. The policy will still be written.")
                    warned = True
                last_saved = time.monotonic()
