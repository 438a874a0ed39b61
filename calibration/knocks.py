"""Finding the mirror after a knock. Its rim need not have moved, so the range is checked against the field."""

from msgspec.structs import replace

from onboard.images import Image
from onboard.match.field_checks.view import Sign
from onboard.match.launch.pictures import field_evidence
from onboard.match.league import field_of
from onboard.profile import Profile
from onboard.vision.settings import Mirror


def with_mirror(profile: Profile, mirror: Mirror, photo: Image) -> tuple[Profile, str | None]:
    """A copy with this mirror, and without a range that the photo contradicts. If one was dropped, also say why."""
    profile = replace(profile, mirror=mirror)
    evidence = field_evidence([photo], profile, field_of(profile))
    if evidence.sign is Sign.MISCALIBRATED:
        return replace(profile, range=None), f"{evidence.found}. The range is removed, so calibrate it again."
    return profile, None
