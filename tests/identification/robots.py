"""Robots with known numbers, which play with the simulator's own noisy sightings."""

from onboard.match.pilot import command_within
from onboard.match.settings import Limits
from onboard.players import measuring
from onboard.players.teams import Team
from trainer.identification.trace import Frame, trace_of
from trainer.rehearsal.measuring import Helper, empty_field
from trainer.world.teams import match_for


def played(batch, controller, believed, seconds, between=lambda state: None):
    """Robot 0 plays, and the trace holds only what its own program knew."""
    limits, frames = Limits(believed.robot.speed, believed.robot.turn_rate, 1, believed.kicker.speed), []
    restarts = None

    def drive():
        nonlocal restarts
        state, senses, elapsed_ms = batch.state(), batch.senses(0), batch.elapsed_ms()
        if afresh := restarts != state.robots[0].restarts:
            controller.reset()
        restarts, motion = state.robots[0].restarts, controller.step(senses, elapsed_ms).motion
        batch.command(0, motion)
        frames.append(Frame(elapsed_ms, senses, command_within(limits, motion), state.robots[0].present and not afresh))
        between(state)

    batch.drivers.append(drive)
    batch.schedule(0, 1)
    for _ in range(round(seconds * believed.camera.fps)):
        batch.tick()
    return trace_of(frames, "the robot")


def measured(believed, real, seed=0):
    """Return the routine's trace, and the world's state in each frame."""
    believed, states, helper = empty_field(believed), [], Helper(real)
    batch = match_for((None, None), empty_field(real), seed)

    def help_out(state):
        states.append(state)
        helper.attend(batch)

    controller = Team("routine", measuring.Strategy).controller(believed.setup(), believed.limits)
    return played(batch, controller, believed, measuring.SECONDS, help_out), states
