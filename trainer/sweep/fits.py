"""The job behind `trainer sweep`: a whole fit, scored as `trainer fit` scores it."""

from collections.abc import Mapping, Sequence
from typing import Any

from numpy.typing import ArrayLike

from onboard.support.errors import InputError
from onboard.support.settings import Settings
from trainer.fitting import Fit
from trainer.learners import learner_named
from trainer.learners.selfplay.settings import USUAL_EPISODES, SelfPlaySettings
from trainer.match_fitting import MatchFit
from trainer.methods import SELF_PLAY
from trainer.scenarios import AnyScenario, MatchScenario, changed
from trainer.sweep.grid import Variant, variants
from trainer.workers import Workers

Choices = Mapping[str, Sequence[Any]]


class Plan(Settings, frozen=True):
    method: str
    scenario: AnyScenario


def methods_for(scenario: AnyScenario, asked: Sequence[str]) -> list[str]:
    is_match = isinstance(scenario, MatchScenario)
    for method in asked:
        if (method == SELF_PLAY) != is_match:
            cause = f"is a {'match' if is_match else 'drill'}, which {method} cannot learn"
            raise InputError(scenario.name, cause, "Leave out --method.")
    return list(dict.fromkeys(asked)) or [SELF_PLAY if is_match else "reinforce"]


def plan_fits(scenario: AnyScenario, methods: Sequence[str], choices: Choices) -> list[Variant]:
    """Every combination for every method. `learners.METHOD.NAME` varies that method alone."""
    choices = {_spelled(name): values for name, values in choices.items()}
    for name in choices:
        if _method_of(name) not in (None, *methods):
            remedy = f"Write learners.METHOD.NAME with a method that is swept: {', '.join(methods)}."
            raise InputError("--set", f"`{name[:60]}` would change nothing", remedy)
    plans = []
    for method in methods:
        own = {name: values for name, values in choices.items() if _method_of(name) in (None, method)}
        named = {"method": method} if len(methods) > 1 else {}
        for variant in variants(Plan(method, scenario), own, _changed):
            plans.append(variant._replace(changes={**named, **variant.changes}))
    return plans


def check_fits(plans: Sequence[Variant]) -> None:
    """A learner checks its own settings, and should refuse them now, not an hour into the sweep."""
    for variant in plans:
        _episodes(variant.settings)


def shortened(variant: Variant, share: float) -> Variant:
    """The same fit on a share of its episodes."""
    plan: Any = variant.settings
    episodes = max(1, round(share * _episodes(plan)))
    return variant._replace(settings=_changed(plan, {f"learners.{plan.method}.episodes": episodes}))


def fit_once(plan: Plan, seed: int) -> dict[str, ArrayLike]:
    scenario = plan.scenario
    fit = MatchFit(scenario, seed, 1) if isinstance(scenario, MatchScenario) else Fit(scenario, plan.method, seed, 1)
    while not fit.finished:
        fit.advance()
    score = fit.export()[1].fields()
    if isinstance(fit, MatchFit):
        columns: tuple[str, ...] = ("episode", "rating")
        figures = {**score, "goal_difference": score["goals_for"] - score["goals_against"]}
    else:
        columns, figures = ("episode", "exploring_goal_rate", "table_goal_rate"), {**score, **fit.notes()}
    curves = {name: [point[place] for point in fit.curve] for place, name in enumerate(columns)}
    return {**curves, **figures, "training_episodes": fit.episodes}


def _spelled(name: str) -> str:
    """A method's name has hyphens where a setting's has underscores."""
    method = _method_of(name) or ""
    return name.replace(method.replace("-", "_"), method, 1)


def _method_of(name: str) -> str | None:
    table, _, rest = name.partition(".")
    return rest.partition(".")[0].replace("_", "-") if table == "learners" else None


def _changed(plan: Any, changes: Mapping[str, Any]) -> Plan:
    return Plan(plan.method, changed(plan.scenario, changes))


def _episodes(plan: Any) -> int:
    if plan.method == SELF_PLAY:
        settings = plan.scenario.learner_settings(SELF_PLAY, SelfPlaySettings)
        return int(settings.episodes or USUAL_EPISODES[settings.model])
    learner: Any = learner_named(plan.method)(plan.scenario, 0, Workers(1))
    return int(learner.settings.episodes)
