"""Policies that the engine does not run: a drill's networks, its tables in a match, and a match policy in a drill."""

from collections.abc import Callable
from functools import cache
from types import ModuleType
from typing import Any

from onboard.brain.policy import AnyPolicy, NetworkPolicy, Policy
from trainer.compiler.jit import compiled, named, specialised
from trainer.world.choosers import chooser_of, match_chooser, new_trail
from trainer.world.layout import Memory
from trainer.world.outcomes import TEAM
from trainer.world.players import drill, match
from trainer.world.players.network import NetworkDriver


@cache
def _compiled(player: ModuleType) -> Callable[..., None]:
    def play(memory: Memory, first: int, players: Any) -> None:
        pitch = memory.pitch[0]
        for role in range(TEAM):
            robot, seat = memory.robots[first + role], memory.seats[first + role]
            player.look(pitch, robot, players)
            player.choose(pitch, robot, seat, role, players)
            player.steer(pitch, robot, seat, role, players)

    return compiled(named(play, player.__name__.rpartition(".")[2]))


def guest_driver(memory: Memory, first: int, policy: AnyPolicy, fps: float) -> Callable[[], None]:
    if isinstance(policy, NetworkPolicy):
        return NetworkDriver(memory, first, policy.brain, list(policy.weights))
    module: ModuleType
    players: object
    if isinstance(policy, Policy):
        module, players = drill, drill.tables_of(policy.brain, chooser_of(policy), 0)
    else:
        chooser = match_chooser(policy.brain, policy.weights, fps)
        module, players = match, match.policies_of((chooser, chooser), new_trail(1, len(policy.brain.tables)))
    play = specialised(_compiled(module), memory, first, players)
    return lambda: play(memory, first, players)
