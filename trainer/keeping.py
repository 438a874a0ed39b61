"""Writing a new policy without losing a good one."""

from pathlib import Path

from onboard.brain.policy import Policy, load_policy, save_policy
from onboard.support.errors import InputError
from onboard.support.files import check_writable
from trainer.fitting import Fit

LEARNED = 0.5
"""A team that scores less often than this has failed to learn."""
_MUCH_WORSE = 0.2


def check_destination(path: Path) -> None:
    """Refuse, before any training, a place that cannot be written or that holds some other kind of file."""
    _check(path)
    _check(_aside(path))


def _aside(path: Path) -> Path:
    return path.with_name(f"{path.stem}.worse{path.suffix}")


def _check(path: Path) -> None:
    check_writable(path)
    if path.exists() and path.stat().st_size:
        try:
            load_policy(path)
        except InputError as error:
            remedy = "It was left as it is. Remove it, or choose another --out."
            raise InputError(path, f"already exists and {error.cause}", remedy) from None


def keep(path: Path, policy: Policy, fit: Fit) -> tuple[Path, str]:
    """Write the policy, beside a better one if need be. Return where, and what to tell the user if all is not well."""
    rate = policy.score["goal_rate"]
    old = load_policy(path) if path.exists() and path.stat().st_size else None
    old_rate = old.score.get("goal_rate", 1.0) if old else 0.0
    failed = fit.finished and rate < LEARNED
    set_aside = old_rate > rate and (failed or not fit.finished or old_rate - rate > _MUCH_WORSE)
    written = _aside(path) if set_aside else path
    save_policy(written, policy)
    verdicts = []
    if failed:
        advice = "Try more --episodes, and see with `trainer watch` whether these starts and actions allow a goal."
        verdicts.append(f"The team failed to learn: it scores {rate:.1%}. {advice}")
    if set_aside:
        verdicts.append(f"{path} scores {old_rate:.1%} and was kept. The new policy is in {written}.")
    elif failed:
        verdicts.append(f"Its policy is in {written}.")
    return written, " ".join(verdicts)
