"""An unfinished fit on disk. A resumed run gives the same policy as one that never stopped."""

import json
import shutil
import zipfile
import zlib
from importlib.metadata import version
from pathlib import Path
from typing import Any

import numpy as np

from onboard.brain.policy import MAX_POLICY_BYTES
from onboard.support.errors import InputError
from onboard.support.files import replacing
from trainer.fitting import AnyFit
from trainer.scenarios import as_table

_MAX_NOTES_BYTES = 10_000_000
_START_AGAIN = "To start again, delete it and leave out --resume."


def checkpoint_beside(policy_path: Path) -> Path:
    return policy_path.with_name(policy_path.name + ".checkpoint.npz")


def save_checkpoint(path: Path, fit: AnyFit) -> None:
    notes = {"run": _run_of(fit), "curve": fit.curve, "ticks": fit.ticks, "seconds": fit.seconds}
    arrays: dict[str, Any] = fit.memory() | {"notes": np.frombuffer(json.dumps(notes).encode(), np.uint8)}
    with replacing(path) as scratch:
        np.savez(scratch, **arrays)
        if shutil.disk_usage(scratch).free < MAX_POLICY_BYTES:
            raise InputError(path, "would leave too little room for the policy", "Free some space on this disk.")


def restore_checkpoint(path: Path, fit: AnyFit) -> None:
    if not path.is_file():
        raise InputError(
            path, "there is no checkpoint to resume", "Give the same --out as before, or leave out --resume."
        )
    live = fit.memory()
    try:
        with np.load(path) as stored:
            most = sum(array.nbytes for array in live.values()) + _MAX_NOTES_BYTES
            if stored.zip.getinfo("notes.npy").file_size > _MAX_NOTES_BYTES:
                raise ValueError
            notes = json.loads(stored["notes"].tobytes())
            for what, value in _run_of(fit).items():
                if notes["run"][what] != value:
                    raise InputError(
                        path, f"was made with another {what}", f"Use the same {what} as before. {_START_AGAIN}"
                    )
            if sum(member.file_size for member in stored.zip.infolist()) > most:
                raise ValueError
            for name, array in live.items():
                array[...] = stored[name]
            fit.curve, fit.ticks, fit.seconds = [tuple(row) for row in notes["curve"]], notes["ticks"], notes["seconds"]
    except (OSError, ValueError, KeyError, TypeError, EOFError, zipfile.BadZipFile, zlib.error):
        raise InputError(path, "is damaged, or is not a checkpoint", _START_AGAIN) from None


def _run_of(fit: AnyFit) -> dict[str, Any]:
    return {
        "omnipass version": version("omnipass"),
        "method": fit.method,
        "seed": fit.seed,
        "scenario": as_table(fit.scenario),
    }
