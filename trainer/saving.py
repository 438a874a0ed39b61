"""Writing a new policy without losing it, or the one that it replaces."""

import itertools
import math
import tempfile
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from onboard.brain.policy import MAX_POLICY_BYTES, AnyPolicy, encode_policy, load_policy
from onboard.support.errors import InputError
from onboard.support.files import check_writable, read_bytes, write_bytes

_MUCH_WORSE = 0.2


class Headline(NamedTuple):
    """The main figure in a policy's score, such as its win rate."""

    key: str
    noun: str
    learned: float
    """A policy below this rate has failed to learn."""
    advice: str


class Saved(NamedTuple):
    path: Path
    score: dict[str, float]
    problem: str
    """Says that the new policy failed, or was written under another name. Empty if all is well."""
    note: str
    """Where the file that it replaced is now. Empty if there was none."""


def check_destination(path: Path) -> None:
    """Refuse, before any training, a place that cannot be written or that holds some other kind of file."""
    for place in (path, _with_tag(path, "worse")):
        check_writable(place)
        if place.exists() and place.stat().st_size:
            try:
                load_policy(place)
            except InputError as error:
                remedy = "It was left as it is. Remove it, or choose another --out."
                raise InputError(place, f"already exists and {error.cause}", remedy) from None


def save_trained(path: Path, policy: AnyPolicy, headline: Headline, *, finished: bool) -> Saved:
    """Mark whether the policy failed, and write it to `path`, or beside a better one that is there."""
    rate, old_rate = policy.score[headline.key], _rate_of(path, headline)
    failed = rate < headline.learned
    policy = replace(policy, score={**policy.score, "failed": float(failed)})
    if failed or not finished:
        keep_old = path.exists() and path.stat().st_size > 0 and not old_rate <= rate
    else:
        keep_old = old_rate - rate > _MUCH_WORSE
    written = _with_tag(path, "worse") if keep_old else path
    backup = _write(written, encode_policy(policy))

    problems = []
    if failed and finished:
        problems.append(f"The team failed to learn: it scores {rate:.1%} {headline.noun}. {headline.advice}")
    elif failed:
        problems.append(f"The team has not learned yet: it scores {rate:.1%} {headline.noun}.")
    if keep_old:
        problems.append(f"{path}{_score_words(path, headline)} was kept. The new policy is in {written}.")
    elif failed:
        problems.append(f"Its policy is in {written}.")
    note = f"The earlier {written}{_score_words(backup, headline)} is now {backup}." if backup else ""
    return Saved(written, policy.score, " ".join(problems), note)


def _with_tag(path: Path, tag: str) -> Path:
    return path.parent / f"{path.stem}.{tag}{path.suffix}"


def _rate_of(path: Path, headline: Headline) -> float:
    """Return NaN if the file has no such score. NaN is neither better nor worse than any rate."""
    try:
        return load_policy(path).score.get(headline.key, math.nan)
    except InputError:
        return math.nan


def _score_words(path: Path, headline: Headline) -> str:
    rate = _rate_of(path, headline)
    return "" if math.isnan(rate) else f" ({rate:.1%} {headline.noun})"


def _write(path: Path, data: bytes) -> Path | None:
    """Return where the file that was replaced has been copied."""
    try:
        backup = _back_up(path, data)
        write_bytes(path, data)
    except InputError as error:
        try:
            rescued = Path(tempfile.mkdtemp(prefix="omnipass-")) / path.name
            write_bytes(rescued, data)
        except (OSError, InputError):
            raise error from None
        remedy = f"The new policy is in {rescued}. Move it to a safe place before you restart this computer."
        raise InputError(error.source, error.cause, remedy) from None
    return backup


def _back_up(path: Path, new: bytes) -> Path | None:
    # Even a policy with a lower score is kept. Its scenario may be harder, or it may have played well on a real field.
    old = read_bytes(path, MAX_POLICY_BYTES) if path.exists() else b""
    if old in (b"", new):
        return None
    backup = next(name for n in itertools.count(1) if not (name := _with_tag(path, f"old-{n}")).exists())
    write_bytes(backup, old)
    return backup
