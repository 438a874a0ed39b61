"""Messages between teammates: late, sometimes lost, and now and then cut off for seconds."""

from onboard.brain.belief.others import report_of
from trainer.compiler.jit import Record, f32, i32, kernel, u32
from trainer.compiler.maths import HALF, ONE, spread_of
from trainer.compiler.records import Records, assign, lane
from trainer.world import draws
from trainer.world.constants import Radio

SILENT = 1 << 30
"""An outage that never ends."""


@kernel
def _send(robot: Record, message: Record, radio: Radio, number: int, lanes: int) -> None:
    for i in range(lanes):
        assign(lane(message.report, i), report_of(lane(robot.belief, i)))
    for i in range(lanes):
        bits, more = draws.draw(robot, i, draws.RADIO), draws.draw(robot, i, draws.OUTAGE)
        begins = (robot.outage[i] == 0) & (f32(i32(more >> u32(11))) * f32(2.0**-21) < radio.outage_chance)
        lasting = i32(radio.outage_messages * (ONE + HALF * spread_of(more)) + ONE)
        outage = lasting if begins else max(i32(robot.outage[i] - 1), i32(0))
        late = radio.least_ticks + (radio.most_ticks - radio.least_ticks) * HALF * (ONE + spread_of(bits))
        lost = (outage > 0) | (i32(bits >> u32(22)) < radio.lost_in_1024)
        robot.outage[i], message.due[i] = outage, i32(0) if lost else max(i32(late + HALF), i32(1))
        message.sent[i], message.report.playing[i] = number, robot.present[i]


@kernel
def _hear(message: Record, robot: Record, lanes: int) -> None:
    """A message that a later one has overtaken is dropped."""
    for i in range(lanes):
        due = message.due[i]
        message.due[i] = max(i32(due - 1), i32(0))
        if (due == i32(1)) & (message.sent[i] > robot.heard[i]):
            robot.heard[i] = message.sent[i]
            assign(lane(robot.senses.radio, i), lane(message.report, i))


@kernel
def listen(robot: Record, messages: Records, mate: int, lanes: int) -> None:
    for i in range(lanes):
        robot.senses.radio.heard[i] = 0
    for slot in range(messages.shape[1]):
        _hear(messages[mate, slot], robot, lanes)


@kernel
def speak(robot: Record, messages: Records, number: int, radio: Radio, frame: int, lanes: int) -> None:
    count = int((frame + 1) * radio.messages_a_tick)
    if count > int(frame * radio.messages_a_tick):
        _send(robot, messages[number, count % messages.shape[1]], radio, count, lanes)
