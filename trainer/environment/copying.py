"""Pickling an away team, whose class may come from a file that Python cannot import."""

import io
import pickle
import sys
from operator import attrgetter
from types import CodeType, FunctionType
from typing import Any

from onboard.players.strategy import load_strategy
from onboard.players.teams import Team, strategy_file


class StrategyFile:
    """Where a team's class was loaded from. A copy in another process loads the file again."""

    def __init__(self, team: Team | None) -> None:
        file = strategy_file(team.name) if team and not team.policy else None
        self._module = team.source.__module__ if team and file else None
        self._file = file and (file[0].resolve(), file[1])

    def dumps(self, thing: object) -> bytes:
        class Pickler(pickle.Pickler):
            def persistent_id(_, part: object) -> str | None:
                if isinstance(part, type | FunctionType) and part.__module__ == self._module:
                    return part.__qualname__
                # Code cannot be pickled, and a running strategy keeps it only to name a line in an error.
                return "" if isinstance(part, CodeType) else None

        Pickler(data := io.BytesIO()).dump(thing)
        return data.getvalue()

    def loads(self, data: bytes) -> Any:
        if self._file and self._module not in sys.modules:
            self._module = load_strategy(*self._file).__module__

        class Unpickler(pickle.Unpickler):
            def persistent_load(_, name: str) -> object:
                return attrgetter(name)(sys.modules[str(self._module)]) if name else None

        return Unpickler(io.BytesIO(data)).load()
