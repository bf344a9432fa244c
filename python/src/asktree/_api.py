import json
import os
from collections.abc import Mapping
from typing import Any, Unpack

from ._awaitable import awaitable
from ._flags import given_options
from ._oracle import Oracle
from ._results import AuditResult, CheckResult, EstimateResult, FillResult, FitResult, LearnResult
from ._rule import Rule, output_of, read_model
from ._run import Call
from ._tables import table_of
from .options import AuditOptions, CheckOptions, EstimateOptions, FillOptions, FitOptions, LearnOptions

RuleLike = Rule | Mapping[str, Any] | str | os.PathLike[str]
"""A result, a model's JSON, or its file."""


def learn(
    data: Any, oracle: Oracle | None = None, *, progress: bool = True, **options: Unpack[LearnOptions]
) -> LearnResult:
    """Asks the oracle about few rows, and returns a small tree with true statements about it.

    `data` is a pandas or Polars frame, an Arrow table, a path or a database URL. The oracle is a function or a
    coroutine function. It gets one row, and gives True, False, a class's name or position, or None for "cannot tell".
    Each answer is saved as it comes, and is used again only if `project` names its folder. `result.project` has that,
    and so has the note on an exception or an interrupt. With `project`, the options that you leave out are its own.

    The options are the flags of `asktree learn`, such as `depth`, `budget`, `seed`, `min_recall` and `project`.
    `asktree.options.LearnOptions` lists them.
    """
    table = table_of(data)
    given = given_options("learn", options, LearnOptions)
    outcome = Call("learn", table, given, oracle, shows_progress=progress).run()
    assert outcome.model
    return LearnResult(outcome.model, outcome, table)


def fill(
    data: Any,
    oracle: Oracle | None = None,
    *,
    names: bool = False,
    progress: bool = True,
    **options: Unpack[FillOptions],
) -> FillResult:
    """Gives every row a label: the oracle's where it was asked, and otherwise a guess.

    With `max_error` it asks as little as will prove that rate. With `min_precision` or `min_recall`, and a `budget`,
    it proves that rate and makes the other as high as it can. With only a `budget` it measures the error.
    The table, the oracle and `project` are as for `learn`. With `names`, predictions are the classes' names.
    """
    table = table_of(data)
    given = given_options("fill", options, FillOptions)
    outcome = Call("fill", table, given, oracle, shows_progress=progress).run()
    return FillResult(outcome, table, is_by_id="id_column" in given, has_names=names)


def estimate(
    data: Any, oracle: Oracle | None = None, *, progress: bool = True, **options: Unpack[EstimateOptions]
) -> EstimateResult:
    """Gives each class's share of the table with a proven range, to a `budget` or until `within`.

    `group` names a column whose values get shares of their own, and `errors_of` one of a model's predictions, whose
    mistakes are then counted. The table, the oracle and `project` are as for `learn`.
    """
    table = table_of(data)
    given = given_options("estimate", options, EstimateOptions)
    return EstimateResult(Call("estimate", table, given, oracle, shows_progress=progress).run(), table)


def fit(data: Any, label_column: str, *, progress: bool = True, **options: Unpack[FitOptions]) -> FitResult:
    """The tree with the fewest mistakes on a labelled table. A row without a label counts for nothing."""
    given = {"label_column": label_column, **given_options("fit", options, FitOptions)}
    outcome = Call("fit", table_of(data), given, shows_progress=progress).run()
    assert outcome.model
    return FitResult(outcome.model, outcome)


def check(
    rule: RuleLike, data: Any, oracle: Oracle | None = None, *, progress: bool = True, **options: Unpack[CheckOptions]
) -> CheckResult:
    """Measures a rule on any table, from the oracle's answers about random rows."""
    table, model = table_of(data), _text_of(rule)
    given = given_options("check", options, CheckOptions)
    return CheckResult(model, Call("check", table, given, oracle, model, shows_progress=progress).run(), table)


def audit(
    data: Any,
    oracle: Oracle | None = None,
    *,
    rule: RuleLike | None = None,
    progress: bool = True,
    **options: Unpack[AuditOptions],
) -> AuditResult:
    """Proves your own rule near the best, or finds a tree that provably beats it.

    Give the rule as `rule`, which may also be a bare tree, or its predictions as `rule_column`.
    """
    table = table_of(data)
    given = given_options("audit", options, AuditOptions)
    if (rule is None) == ("rule_column" not in given):
        raise TypeError("audit() needs one of rule and rule_column.")
    outcome = Call(
        "audit", table, given, oracle, None if rule is None else _text_of(rule), shows_progress=progress
    ).run()
    assert outcome.model
    return AuditResult(outcome.model, outcome, table)


alearn = awaitable(learn)
afill = awaitable(fill)
aestimate = awaitable(estimate)
acheck = awaitable(check)
aaudit = awaitable(audit)


def load(path: str | os.PathLike[str]) -> Rule:
    """Reads a model that `save` or the command wrote."""
    text = read_model(path)
    output_of(text, "export", "--format=rules")  # The command says what is wrong with one.
    return Rule(text)


def _text_of(rule: RuleLike) -> str:
    if isinstance(rule, Rule):
        return rule._text
    if isinstance(rule, Mapping):
        return json.dumps(rule)
    if isinstance(rule, str | os.PathLike):
        return read_model(rule)
    raise TypeError(f"The rule must be a result, a model's JSON or a path, got {type(rule).__name__}")
