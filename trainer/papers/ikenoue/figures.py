"""The paper's figures 4 to 9, each with physical goals beside rewarded trials."""

from collections.abc import Sequence
from pathlib import Path

from trainer.papers.ikenoue.arms import OPTIMISTIC, RENEWAL
from trainer.sweep.plots import plot_bands, plot_figures
from trainer.sweep.runs import Run

_SUCCESS = {"rewarded_rate": "share of trials rewarded", "goal_rate": "share of trials with a goal"}
_RENEWING = {
    "passer_sigma": "passer's σ",
    "shooter_sigma": "shooter's σ",
    "passer_renewals": "passer's renewals in 10,000 trials",
    "shooter_renewals": "shooter's renewals in 10,000 trials",
}
_SUMMARY = {
    "final_rewarded_rate": "rewarded, last eighth",
    "mean_rewarded_rate": "rewarded, whole run",
    "final_goal_rate": "goals, last eighth",
}


def draw_figures(folder: Path, runs: Sequence[Run], theta: float | str) -> list[str]:
    """Draw them all, with renewal at this θ unless θ is what varies, and return the files' names."""
    compared = [run for run in runs if run.variant.changes.get("theta", theta) == theta]
    renewing = [run for run in compared if run.variant.changes["schedule"] == RENEWAL]
    optimistic = [run for run in compared if run.variant.changes["start"] == OPTIMISTIC]
    pessimistic = [run for run in compared if run.variant.changes["start"] != OPTIMISTIC]
    bands = {
        "schedules-optimistic.png": (optimistic, _SUCCESS, "Schedules from optimistic values (figure 4)"),
        "schedules-pessimistic.png": (pessimistic, _SUCCESS, "Schedules from pessimistic values (figure 4)"),
        "sigma.png": (renewing, _RENEWING, "σ and renewals (figures 5 to 8)"),
    }
    for name, (chosen, panels, title) in bands.items():
        plot_bands(folder / name, chosen, "trials", panels, title)
    plot_figures(folder / "results.png", runs, _SUMMARY, "Every θ (figure 9), and every other arm")
    return [*bands, "results.png"]
