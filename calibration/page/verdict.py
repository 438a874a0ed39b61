"""Whether the robot may drive, in the page's words. `readiness` decides, as it does for `doctor` and `run`."""

from typing import NamedTuple

from calibration.page.words import for_page
from calibration.page.workshop import Workshop
from onboard.images import Image
from onboard.match.launch.readiness import readiness
from onboard.support.errors import InputError


class Verdict(NamedTuple):
    revision: int
    may_drive: bool
    problems: list[dict[str, object]]


def verdict_on_profile(shop: Workshop) -> Verdict:
    """Quick, since it looks at no picture."""
    return _verdict(shop, [])


def verdict_on_picture(shop: Workshop, frame: int | None = None) -> Verdict:
    try:
        still = shop.feed.still(frame)
        shop.profile.check_picture(still.size, still.name, still.frame.crop)
    except InputError as error:
        revision, _, problems = verdict_on_profile(shop)
        return Verdict(revision, False, [_problem("camera", str(error), blocks=True), *problems])
    return _verdict(shop, [still.frame.image])


def _verdict(shop: Workshop, pictures: list[Image]) -> Verdict:
    revision = shop.revision
    ready = readiness(shop.profile, shop.path, pictures=pictures)
    problems = [_problem(part, f"{found}. {remedy}", blocks) for part, found, remedy, blocks in ready.problems]
    return Verdict(revision, ready.may_drive, problems)


def _problem(part: str, words: str, blocks: bool) -> dict[str, object]:
    return {"part": part, "words": for_page(words), "blocks": blocks}
