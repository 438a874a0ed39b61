"""Whether the robot may drive, in the page's words. `readiness` decides, as it does for `doctor` and `run`."""

from typing import NamedTuple

from calibration.page.messages import for_page
from calibration.page.session import EditSession
from onboard.images import Image
from onboard.match.launch.readiness import readiness
from onboard.support.errors import InputError


class Verdict(NamedTuple):
    revision: int
    may_drive: bool
    problems: list[dict[str, object]]


def verdict_on_profile(session: EditSession) -> Verdict:
    """Quick, since it looks at no picture."""
    return _verdict(session, [])


def verdict_on_picture(session: EditSession, frame: int | None = None) -> Verdict:
    try:
        snapshot = session.feed.snapshot(frame)
        session.profile.check_picture(snapshot.size, snapshot.name, snapshot.frame.crop)
    except InputError as error:
        revision, _, problems = verdict_on_profile(session)
        return Verdict(revision, False, [_problem("camera", str(error), blocks=True), *problems])
    return _verdict(session, [snapshot.frame.image])


def _verdict(session: EditSession, pictures: list[Image]) -> Verdict:
    revision = session.revision
    ready = readiness(session.profile, session.path, pictures=pictures)
    problems = [_problem(part, f"{found}. {remedy}", blocks) for part, found, remedy, blocks in ready.problems]
    return Verdict(revision, ready.may_drive, problems)


def _problem(part: str, words: str, blocks: bool) -> dict[str, object]:
    return {"part": part, "words": for_page(words), "blocks": blocks}
