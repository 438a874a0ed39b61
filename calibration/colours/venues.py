"""Which of a venue's stored shades still count when its colours are taught again."""

from collections.abc import Collection
from itertools import takewhile

from msgspec.structs import replace

from onboard.profile import Profile
from onboard.vision.settings import Colours


def colours_before_teaching(profile: Profile, targets: Collection[str]) -> Colours | None:
    """Return the current venue's colours, as the starting point for teaching `targets`.

    A new venue starts as a copy, with the shades that were removed, or added to the floor, in the old venue's light. In
    the new light they may hide the ball or a goal. So teaching the ball drops those that an earlier venue also has.
    """
    colours = profile.here.colours
    if colours is None or "ball" not in targets:
        return colours
    names = takewhile(lambda name: name != profile.venue_name, profile.venues)
    earlier = [profile.venues[name].colours or Colours() for name in names]
    copied = {shade for other in earlier for shade in other.removed + other.added_floor}
    return replace(
        colours,
        removed=tuple(shade for shade in colours.removed if shade not in copied),
        added_floor=tuple(shade for shade in colours.added_floor if shade not in copied),
    )
