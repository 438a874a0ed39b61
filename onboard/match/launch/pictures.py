"""What a few pictures from a standing robot say about its focus and its calibration."""

from collections import Counter
from collections.abc import Sequence

from onboard.cameras.blur import measure_blur
from onboard.field import Field
from onboard.images import Image
from onboard.match.field_checks.view import Evidence, FieldView, Sign
from onboard.profile import Profile
from onboard.vision.eye import Eye

_CONCLUSIVE = (Sign.LEVEL, Sign.MISCALIBRATED, Sign.TOO_SMALL)
_STOPPING = (Sign.MISCALIBRATED, Sign.TOO_SMALL, Sign.NO_FIELD)
_BLUR_PICTURES = 3


def are_blurred(pictures: Sequence[Image], profile: Profile) -> bool:
    blurs = [measure_blur(picture, profile.mirror) for picture in pictures[-_BLUR_PICTURES:]]
    return 2 * sum(blur.blurred for blur in blurs if blur) > len(blurs)


def field_evidence(pictures: Sequence[Image], profile: Profile, field: Field) -> Evidence:
    """The commonest conclusive sign, or else the commonest of all."""
    found = _judged(pictures, profile, field) or [Evidence(Sign.UNSURE)]
    counts = Counter(evidence.sign for evidence in found)
    return max(found, key=lambda evidence: (evidence.sign in _CONCLUSIVE, counts[evidence.sign]))


def would_stop(pictures: Sequence[Image], profile: Profile, field: Field) -> bool:
    """Whether any of them would keep the robot from starting."""
    return any(evidence.sign in _STOPPING for evidence in _judged(pictures, profile, field))


def _judged(pictures: Sequence[Image], profile: Profile, field: Field) -> list[Evidence]:
    if not (pictures and profile.mirror and profile.here.colours and profile.current_range):
        return []
    eye, view = Eye(profile), FieldView(profile, field)
    return [view.judge(picture, eye.see(picture)) for picture in pictures]
