"""One world from above."""

import math
from collections.abc import Sequence

import cv2
import numpy as np
from numpy.typing import ArrayLike, NDArray

from trainer.scenarios.schema import MatchScenario, World
from trainer.world.outcomes import TEAM, Ending
from trainer.world.state import RobotState, WorldState

Colour = tuple[int, int, int]
TEAM_COLOURS: tuple[Colour, ...] = ((220, 110, 235), (235, 220, 120))
_GREEN, WHITE, DARK, _GREY = (62, 128, 48), (245, 245, 245), (32, 30, 28), (90, 90, 90)
_YELLOW, _BLUE, _ORANGE = (40, 215, 240), (220, 110, 30), (20, 120, 255)
_DARK_GREEN = 42, 88, 32
_SUBPIXEL_BITS = 4
_LINE_HEIGHT = 20


def as_seen(state: WorldState) -> WorldState:
    """The teams change ends at half-time. The world keeps them where they were, so a picture must rotate them."""
    if not state.half:
        return state
    ball = state.ball._replace(x=-state.ball.x, y=-state.ball.y, vx=-state.ball.vx, vy=-state.ball.vy)
    robots = (r._replace(x=-r.x, y=-r.y, vx=-r.vx, vy=-r.vy, heading=r.heading + math.pi) for r in state.robots)
    return state._replace(ball=ball, robots=tuple(robots))


def write_text(
    image: NDArray[np.uint8], text: str, place: tuple[float, float], height: float, colour: Colour, align: float = 0.5
) -> None:
    """`align` is the share of the text that lies left of `place`. OpenCV's font has only ASCII letters."""
    text, scale, thickness = text.encode("ascii", "replace").decode(), height / 22, max(1, round(height / 10))
    (width, _), _ = cv2.getTextSize(text, cv2.FONT_HERSHEY_SIMPLEX, scale, thickness)
    corner = round(place[0] - align * width), round(place[1] + height / 2)
    cv2.putText(image, text, corner, cv2.FONT_HERSHEY_SIMPLEX, scale, colour, thickness, cv2.LINE_AA)


class FieldView:
    """Draws a world from above, with lines of text below it."""

    def __init__(self, scenario: World, width: int = 800, caption_lines: int = 0) -> None:
        self._scenario, field = scenario, scenario.field
        half_x, half_y = field.length / 2 + max(field.margin, field.goal_depth), field.width / 2 + field.margin
        self._scale = (width - 24) / (2 * max(half_x, half_y))
        self._height = 2 * round(half_y * self._scale + 12)
        self._centre = np.array([width / 2, self._height / 2])
        self._empty = np.full((self._height + caption_lines * _LINE_HEIGHT, width, 3), DARK, np.uint8)
        self._draw_field()

    def draw(self, state: WorldState, captions: Sequence[tuple[str, Colour]] = ()) -> NDArray[np.uint8]:
        """In a match each team has a colour, and in a drill each role."""
        image, state = self._empty.copy(), as_seen(state)
        for number, robot in enumerate(state.robots):
            if robot.present and isinstance(self._scenario, MatchScenario):
                self._draw_robot(image, robot, TEAM_COLOURS[number // TEAM], str(number % TEAM))
            elif robot.present:
                self._draw_robot(image, robot, TEAM_COLOURS[number] if number < TEAM else _GREY)
        self._circle(image, state.ball.x, state.ball.y, self._scenario.ball.radius, _ORANGE)
        for line, (text, colour) in enumerate(captions):
            place = (12, self._height + line * _LINE_HEIGHT + 10)
            cv2.putText(image, text, place, cv2.FONT_HERSHEY_SIMPLEX, 0.42, colour, 1, cv2.LINE_AA)
        return image

    def news(self, state: WorldState) -> str:
        """The clock, with a match's score or what a drill's referee has seen."""
        if isinstance(self._scenario, MatchScenario):
            return f"half {state.half + 1}, {state.clock_s:.1f} s, {state.goals[0]} : {state.goals[1]}"
        ended = [] if state.ending == Ending.RUNNING else [state.ending.name.lower().replace("_", " ")]
        return ", ".join([f"{state.tick * self._scenario.tick:.1f} s", *["passed"] * state.passed, *ended])

    def _draw_robot(self, image: NDArray[np.uint8], robot: RobotState, colour: Colour, label: str = "") -> None:
        x, y, radius = robot.x, robot.y, self._scenario.robot.radius
        self._circle(image, x, y, radius, colour)
        reaches = 0.55 * radius * bool(label), radius
        nose = [(x + reach * math.cos(robot.heading), y + reach * math.sin(robot.heading)) for reach in reaches]
        cv2.polylines(image, [self._points(nose)], False, DARK, 2, cv2.LINE_AA, _SUBPIXEL_BITS)
        middle = self._points([(x, y)])[0] / (1 << _SUBPIXEL_BITS)
        write_text(image, label, (middle[0], middle[1]), 0.6 * radius * self._scale, DARK)

    def _draw_field(self) -> None:
        field, image = self._scenario.field, self._empty
        x, y, post = field.length / 2, field.width / 2, field.goal_width / 2
        self._fill(_box(-x - field.margin, x + field.margin, y + field.margin), _GREEN)
        outlines = [_box(-x, x, y)]
        for end, colour in ((1, _YELLOW), (-1, _BLUE)):
            self._fill(_box(end * x, end * (x + field.goal_depth), post), colour)
            if field.area_length:
                corner, turn = field.area_corner, np.linspace(0, math.pi / 2, 8)
                arc_x = x - field.area_length + corner * (1 - np.sin(turn))
                arc_y = field.area_width / 2 - corner * (1 - np.cos(turn))
                half = [(end * x, arc_y[0]), *zip(end * arc_x, arc_y, strict=True)]
                outlines.append([*half, *((px, -py) for px, py in reversed(half))])
        if field.centre_circle:
            turn = np.linspace(0, 2 * math.pi, 60)
            circle = self._points((field.centre_circle / 2 * np.column_stack([np.cos(turn), np.sin(turn)])).tolist())
            cv2.polylines(image, [circle], True, _DARK_GREEN, 1, cv2.LINE_AA, _SUBPIXEL_BITS)
        thickness = max(1, round(field.line_width * self._scale / 2))
        lines = [self._points(outline) for outline in outlines]
        cv2.polylines(image, lines, True, WHITE, thickness, cv2.LINE_AA, _SUBPIXEL_BITS)

    def pixels(self, metres: ArrayLike) -> NDArray[np.float64]:
        return np.asarray(self._centre + np.array(metres) * (self._scale, -self._scale))

    def _points(self, metres: Sequence[tuple[float, float]]) -> NDArray[np.int32]:
        return np.asarray(np.round(self.pixels(metres) * (1 << _SUBPIXEL_BITS)), np.int32)

    def _fill(self, outline: Sequence[tuple[float, float]], colour: Colour) -> None:
        cv2.fillPoly(self._empty, [self._points(outline)], colour, cv2.LINE_AA, _SUBPIXEL_BITS)

    def _circle(self, image: NDArray[np.uint8], x: float, y: float, radius: float, colour: Colour) -> None:
        size = round(max(radius * self._scale, 2) * (1 << _SUBPIXEL_BITS))
        cv2.circle(image, self._points([(x, y)])[0].tolist(), size, colour, -1, cv2.LINE_AA, _SUBPIXEL_BITS)


def _box(from_x: float, to_x: float, half_y: float) -> list[tuple[float, float]]:
    return [(from_x, -half_y), (to_x, -half_y), (to_x, half_y), (from_x, half_y)]
