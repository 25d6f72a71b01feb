"""The request bodies that start or change a run. Unknown keys are refused.

No key here takes a file, an address, a variable or a Python agent.
"""

from typing import Annotated, Literal

from django.contrib.auth.models import User
from pydantic import BaseModel, ConfigDict, Field

from agents.models import Player
from arena_site.api.parameters import Text
from tournaments import known_deals, owned_runs, presets, publishing
from tournaments.config import suites
from tournaments.config.profiles import MAX_CONCURRENCY, MAX_CONTESTANTS
from tournaments.definitions import Definition, RunRefusedError

Games = Annotated[list[Text], Field(min_length=1, max_length=500)]
Count = Annotated[int, Field(ge=1, le=10_000)]
Dollars = Annotated[float, Field(ge=0, le=10**6)]


class Body(BaseModel):
    model_config = ConfigDict(extra="forbid", strict=True, allow_inf_nan=False)


class _StartIn(Body):
    budget_usd: Dollars | None = Field(
        None, description="A hard cap. Default: its models' daily budgets together."
    )
    concurrency: Annotated[int, Field(ge=1, le=MAX_CONCURRENCY)] | None = Field(
        None, description="Matches at once. Default: the fewest that its models allow."
    )

    def at_once(self, models: list[Player]) -> int:
        return self.concurrency or owned_runs.usual_concurrency(models)


class EvaluateIn(_StartIn):
    kind: Literal["evaluate"]
    player: Text = Field(description="The name or slug of one of your models.")
    suite: Text | None = Field(
        None, description=f"One of {', '.join(suites.NAMES)}. Default: {suites.DEFAULT}."
    )
    games: Games | None = Field(None, description="In place of the suite's.")
    size: Count | None = Field(None, description="Deals of each game, in place of the suite's.")
    deals_of: Annotated[int, Field(ge=1, lt=2**63)] | None = Field(
        None, description="A finished evaluation, whose suite and deals it plays."
    )

    def definition(self, user: User) -> Definition:
        suite = suites.built_in(suites.DEFAULT if self.suite is None else self.suite)
        model = owned_runs.model_named(user, self.player)
        changes = self.model_dump(include={"games", "size"}, exclude_none=True)
        at_once = self.at_once([model])
        if self.deals_of is None:
            return presets.evaluation(suite, model, concurrency=at_once, changes=changes)
        if (earlier := publishing.visible_runs(user).filter(pk=self.deals_of).first()) is None:
            raise RunRefusedError(f"There is no run {self.deals_of} that you may see.")
        changes |= {"name": suite.name} if self.suite else {}
        return known_deals.evaluation(earlier, model, concurrency=at_once, asked=changes)


class RankIn(_StartIn):
    kind: Literal["rank"]
    players: list[Text] = Field(
        min_length=2,
        max_length=MAX_CONTESTANTS,
        description="Your models, and the house's bots by name or as random, reference or level-N.",
    )
    games: Games
    rounds: Count = Field(5, description="Deals of each game for each pair of players.")

    def definition(self, user: User) -> Definition:
        models, bots = owned_runs.players_named(user, self.players)
        terms = {"games": self.games, "rounds": self.rounds, "concurrency": self.at_once(models)}
        return presets.comparison([(model, {}) for model in models], bots, terms)


class ResumeIn(Body):
    budget_usd: Dollars | None = Field(None, description="A new cap, for the whole run.")


class PublishIn(Body):
    published: bool = Field(True, description="false makes it private again.")
