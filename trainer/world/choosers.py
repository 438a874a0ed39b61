"""How compiled players choose their actions. A learner keeps these arrays up to date while it plays."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from onboard.brain.match.features import FEATURES, Features
from onboard.brain.match.models import Floats, Indexer, indexer_of, layer_shapes
from onboard.brain.match.options import CHOICES, OPTIONS
from onboard.brain.match.settings import MatchBrain, Table
from onboard.brain.match.skills import USUAL_SKILLS, Skills
from onboard.brain.policy import Policy
from onboard.brain.settings import ROLES
from trainer.compiler.jit import f32, kernel
from trainer.compiler.maths import ZERO
from trainer.compiler.records import LANES, WIDE, Records, allocate, dtype_of, lanes, lanes_of
from trainer.compiler.vectors import filled, plus, plus_reached, store
from trainer.world.outcomes import TEAM

_SKILLS = dtype_of(Skills, WIDE)
CERTAIN = 1 << 16
COLUMNS = 1 << (OPTIONS - 1).bit_length()
"""A match table's rows are filled up to a power of two. The compiler takes any other vector apart."""


class Chooser(NamedTuple):
    """For a drill. Each array is by role, then by table row."""

    table: NDArray[Any]
    cumulative: NDArray[Any]
    """For exploring: the running sum of each action's probability, out of CERTAIN. The last is left out."""
    exploring: int
    """The probability of drawing from `cumulative` instead of reading `table`, out of CERTAIN."""


def chooser_of(policy: Policy) -> Chooser:
    """Play a policy's table exactly as a robot would."""
    table = np.stack([np.frombuffer(policy.tables[role], np.uint8) for role in ROLES])
    return Chooser(table, np.zeros((TEAM, 0, len(policy.brain.actions) - 1), np.uint16), 0)


def even_probabilities(rows: int, actions: int) -> NDArray[np.uint16]:
    cumulative = np.empty((TEAM, rows, actions - 1), np.uint16)
    cumulative[:] = np.arange(1, actions) * CERTAIN // actions - 1
    return cumulative


class MatchChooser(NamedTuple):
    """For one team in a match. With no weights, the team is played from outside."""

    indexer: Indexer
    weights: Floats
    """Tables by row and COLUMNS, or a network's layers end to end."""
    widths: NDArray[np.int64]
    """A network's inputs and each layer's outputs. Tables have none."""
    period: int
    """Ticks from one choice to the next."""
    exploring: int
    """Whether to draw each option by its probability, or to take the best."""
    skills: Records
    """By robot."""


def skill_records(numbers: ArrayLike) -> Records:
    """From an array by robot and skill."""
    return np.array(numbers, np.float64).view(_SKILLS).reshape(TEAM)


def match_chooser(brain: MatchBrain, weights: Floats, fps: float, tables: tuple[Table, ...] = ()) -> MatchChooser:
    """`tables` are those whose rows a network's learner wants recorded."""
    if brain.tables:
        padded = allocate(np.dtype(np.float32), weights.size // OPTIONS, COLUMNS)
        padded[:, :OPTIONS] = weights.reshape(-1, OPTIONS)
    widths = np.array([columns for _, columns in layer_shapes(brain)] if brain.hidden else [], np.int64)
    own = padded.reshape(-1) if brain.tables else weights.copy()
    skills = skill_records([brain.skills_of(number) for number in range(TEAM)])
    return MatchChooser(
        indexer_of(brain.tables or tables), own, widths, decision_ticks(brain.decision_s, fps), 0, skills
    )


@kernel
def find_rows(indexer: Indexer, values: Floats, rows: NDArray[Any], cells: Floats, total: Floats) -> None:
    """Do what `Indexer.rows` does, for all lanes. `cells` has room for every axis, and `total` for one."""
    for axis in range(len(indexer.features)):
        count, first = filled(ZERO, LANES), indexer.features[axis] * LANES
        for place in range(indexer.edges.shape[1]):
            if indexer.edges[axis, place] == np.inf:
                break
            count = plus_reached(count, indexer.edges[axis, place], values, first)
        store(count, cells, axis * LANES)
    for table in range(len(indexer.first_rows)):
        row = filled(f32(indexer.first_rows[table]), LANES)
        for axis in range(len(indexer.features)):
            stride = indexer.strides[table, axis]
            if stride:
                row = plus(row, f32(stride), cells, axis * LANES)
        store(row, total, 0)
        for i in range(LANES):
            rows[table, i] = total[i]


def decision_ticks(seconds: float, fps: float) -> int:
    return max(1, int(np.ceil(seconds * fps - 0.5)))


NO_MATCH_CHOOSER = MatchChooser(
    indexer_of(()), np.zeros(0, np.float32), np.zeros(0, np.int64), 1, 0, skill_records([USUAL_SKILLS] * TEAM)
)


class Trail(NamedTuple):
    """A match's decisions. Each array is by decision, then robot, and has the lanes last."""

    features: Records
    values: Floats
    """The same memory as `features`, by FEATURES."""
    rows: NDArray[np.int32]
    probabilities: Floats
    options: NDArray[np.int32]
    """Which option was taken for each choice, counted over all choices."""
    on_field: NDArray[np.int32]
    calls: NDArray[np.int32]
    """The referee's calls on this robot since the decision before."""
    poses: Records
    """Where the robots truly were."""
    balls: Records
    """By decision alone, like `results`."""
    results: NDArray[np.int32]
    """What ended an episode since the decision before: see TIME_UP."""


def new_trail(decisions: int, tables: int) -> Trail:
    def zeros(kind: type, *shape: int) -> Any:
        return allocate(np.dtype(kind), decisions, *shape, LANES)

    robots = 2 * TEAM
    values = zeros(np.float32, robots, len(FEATURES))
    features = values.reshape(decisions, robots, -1).view(lanes_of(Features)).reshape(decisions, robots)
    by_robot = (
        zeros(np.int32, robots, tables),
        zeros(np.float32, robots, COLUMNS),
        zeros(np.int32, robots, len(CHOICES)),
    )
    on_field, calls = zeros(np.int32, robots), zeros(np.int32, robots)
    poses, balls = allocate(lanes("x y cos sin"), decisions, robots), allocate(lanes("x y vx vy", "holder"), decisions)
    return Trail(features, values, *by_robot, on_field, calls, poses, balls, zeros(np.int32))
