"""What one frame says about where the robot is, and about its calibration."""

from enum import Enum, auto
from typing import NamedTuple

import numpy as np

from onboard.field import Field
from onboard.images import Image
from onboard.match.field_checks.floor import FloorScanner
from onboard.match.field_checks.goals import goals_fit, goals_tipped, goals_too_near
from onboard.match.field_checks.walls import survey
from onboard.match.league import reach_of
from onboard.profile import Profile
from onboard.vision.sightings import Scene

REDO_RANGE = (
    "Make sure that the robot stands flat and the mirror is fixed firmly. "
    "Then do the range step again with `calibrate auto` or `calibrate lines`. "
    "Only those two measure a mirror's tilt."
)
MOST_TIP = 0.3
"""See `Survey.tip`. On a junior field this is 2.5° of the view, or a little over 1° of the mirror."""
_HANDHELD_TIP = 1.5
_SMALLEST, _LARGEST = 0.72, 1.35
_CLOSE_CARPET = 0.5
"""In half-lengths of the field. If the carpet ends this near on most rays, the robot is lifted or in a crowd."""
_FEWEST_CARPET_RAYS = 2
_WEDGE_M = 0.08
"""A robot must be this far inside the white line, or a wheel may stand on the slope before the wall."""


class Sign(Enum):
    LEVEL = auto()
    """On the field, and the calibration fits its walls."""
    ON_FIELD = auto()
    OPEN_VIEW = auto()
    """Probably on the field: a goal shows, and so does far carpet."""
    UNSURE = auto()
    MISCALIBRATED = auto()
    TOO_SMALL = auto()
    """The field shows, but as it does from a person's hand."""
    NO_FIELD = auto()


class Evidence(NamedTuple):
    sign: Sign
    found: str = ""
    surveyed: bool = False


class FieldView:
    """It remembers nothing from one frame to the next. Without a floor colour, only the goals are checked."""

    def __init__(self, profile: Profile, field: Field) -> None:
        self._field, self._reach = field, reach_of(profile)
        colours = profile.here.colours
        can_scan = profile.mirror and profile.camera.resolution and profile.current_range and colours and colours.floor
        self._floor = FloorScanner(profile) if can_scan else None

    def judge(self, image: Image, scene: Scene, *, thorough: bool = True, may_survey: bool = True) -> Evidence:
        """Finding the walls is slow. Unless `thorough`, it is done only if something looks wrong and `may_survey`."""
        quick, odd = self._glance(image, scene)
        if not (thorough or quick.sign is Sign.TOO_SMALL or (odd and may_survey)):
            return quick
        return (self._by_walls(image) or self._by_widths(scene) or quick)._replace(surveyed=True)

    def _glance(self, image: Image, scene: Scene) -> tuple[Evidence, bool]:
        """Also return whether the carpet looks oddly small."""
        field, any_goal = self._field, bool(scene.yellow or scene.blue)
        if (apart := goals_too_near(scene, field)) is not None:
            found = f"The goals seem {apart:.2f} m apart, but on this field they are {2 * field.goal_x:.2f} m apart"
            return Evidence(Sign.TOO_SMALL, found), True
        if goals_fit(scene, field):
            return Evidence(Sign.ON_FIELD), False
        if not self._floor:
            return Evidence(Sign.OPEN_VIEW if any_goal else Sign.UNSURE), False
        reaches = np.sort(self._floor.reaches(image)) / (field.length / 2)
        if not any_goal and not reaches[-_FEWEST_CARPET_RAYS]:
            return Evidence(Sign.NO_FIELD, "The robot sees no carpet and no goal"), False
        close = bool(reaches[len(reaches) // 2] < _CLOSE_CARPET)
        open_view = any_goal and not close and reaches[-_FEWEST_CARPET_RAYS] > 1
        return Evidence(Sign.OPEN_VIEW if open_view else Sign.UNSURE), close

    def _by_widths(self, scene: Scene) -> Evidence | None:
        if self._reach and goals_tipped(scene, self._field, self._reach):
            return Evidence(Sign.MISCALIBRATED, "The mirror has tilted: one goal seems too far, and the other too near")
        return None

    def _by_walls(self, image: Image) -> Evidence | None:
        walls = survey(*self._floor.outline(image), self._field) if self._floor else None
        if walls is None:
            return None
        if walls.scale and walls.scale < _SMALLEST:
            return Evidence(Sign.TOO_SMALL, f"The field looks {walls.scale:.0%} of its size")
        if walls.tip > _HANDHELD_TIP:
            return Evidence(Sign.TOO_SMALL, "The field looks steeply tilted")
        if walls.whole and walls.scale and walls.scale > _LARGEST:
            return Evidence(Sign.MISCALIBRATED, f"The field looks {walls.scale:.0%} of its size")
        if walls.tip <= MOST_TIP:
            return Evidence(Sign.LEVEL) if walls.whole else None
        if walls.nearest_wall < self._field.margin + _WEDGE_M:
            return None
        error = walls.tip / (1 + walls.tip)
        found = f"The mirror has tilted: ranges across half the field are wrong by {error:.0%} or more"
        return Evidence(Sign.MISCALIBRATED, found)
