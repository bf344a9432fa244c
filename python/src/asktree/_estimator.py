import json
import warnings
from dataclasses import asdict
from typing import Any, Self

import numpy as np
import pyarrow as pa
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.exceptions import ConvergenceWarning
from sklearn.utils import check_array, check_consistent_length, column_or_1d
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import check_is_fitted, validate_data

from ._api import fit
from ._errors import InputError
from ._rule import Rule
from ._tables import Frame, is_instance, table_of
from .options import TreeParameters

_MOST_CLASSES = 32
_TIE = 1e-9


class OptimalTreeClassifier(ClassifierMixin, BaseEstimator, TreeParameters):  # type: ignore[misc]
    """The decision tree with the fewest mistakes, for scikit-learn. The parameters are those of `asktree.fit`.

    A frame's categories, dates, text and gaps need no encoding. The columns of an array are x0, x1 and so on.
    """

    classes_: Any
    rule_: Rule
    """The tree, with `to_sql`, `export` and `save`. It predicts positions in `classes_`."""
    mistakes_: float
    optimal_: bool
    """False if `time_limit` ended the search."""

    def fit(self, X: Any, y: Any, sample_weight: Any = None) -> Self:
        columns = self._columns_of(X, reset=True)
        if y is None:
            raise ValueError(f"{type(self).__name__} requires y to be passed, but the target y is None.")
        y = column_or_1d(check_array(y, ensure_2d=False, dtype=None, input_name="y"), warn=True)
        check_consistent_length(next(iter(columns.values())), y)
        check_classification_targets(y)
        classes, labels = np.unique(y, return_inverse=True)
        if len(classes) > _MOST_CLASSES:
            raise InputError(f"y may have up to {_MOST_CLASSES} classes, but has {len(classes)}.")

        options: dict[str, Any] = asdict(self)
        if not _is_frame(X) and self.features is None and self.ignore is None:
            options["features"] = list(columns)  # In an array, no column is an id.
        self._names = list(columns)
        label_column = _unused("label", columns)
        columns[label_column] = labels
        table = pa.table(columns)
        weights = np.ones(len(y))
        if sample_weight is not None:
            weights = _checked_weights(sample_weight, len(y))
            options["weight_column"] = _unused("weight", columns)
            # A row of weight 0 would still bear on where a threshold falls.
            table = table.append_column(options["weight_column"], pa.array(weights)).filter(weights != 0)
        if len(classes) > 2:
            options["label_names"] = range(len(classes))
        result = fit(table, label_column, progress=False, **options)

        self.classes_, self.mistakes_, self.optimal_ = classes, result.mistakes, result.optimal
        # Classes go to the command by position, since it would take "NA" for a gap, and "a" for "A".
        names = [str(name) for name in classes] if len(classes) > 1 else [str(classes[0]), f"not {classes[0]}"]
        self.rule_ = Rule(json.dumps({**result.model, "labelNames": names}, indent=2))
        self._count_leaves({name: columns[name] for name in self._names}, labels, weights)
        for line in "\n".join(result.notes).splitlines():
            if "not split on: it looks like" in line:
                warnings.warn(" ".join(line.split()), stacklevel=2)
        if not result.optimal:
            warnings.warn("time_limit ended the search, so a better tree may exist.", ConvergenceWarning, stacklevel=2)
        return self

    def predict(self, X: Any) -> Any:
        leaves = self._leaves_of(X)
        return self.classes_[self._leaf_classes[leaves]]

    def predict_proba(self, X: Any) -> Any:
        """Each class's share of the training rows in the row's leaf, by weight. `predict` also heeds the costs."""
        leaves = self._leaves_of(X)
        return self._leaf_shares[leaves]

    def _leaves_of(self, X: Any) -> Any:
        check_is_fitted(self)
        columns = self._columns_of(X, reset=False)
        # scikit-learn has checked any names, and otherwise goes by position.
        return self._leaf_rule.predict(dict(zip(self._names, columns.values(), strict=True))).to_numpy()

    def _count_leaves(self, columns: dict[str, Any], labels: Any, weights: Any) -> None:
        classes: list[int] = []

        def numbered(node: dict[str, Any]) -> dict[str, Any]:
            if "prediction" not in node:
                return {**node, "yes": numbered(node["yes"]), "no": numbered(node["no"])}
            classes.append(node["prediction"])
            return {"prediction": len(classes) - 1}

        # The same tree with a class for each leaf.
        tree = numbered(self.rule_.model["tree"])
        names = [f"leaf {leaf}" for leaf in range(max(2, len(classes)))]
        self._leaf_rule = Rule(json.dumps({**self.rule_.model, "tree": tree, "labelNames": names}))
        self._leaf_classes = np.array(classes)
        counted = weights != 0
        leaves = self._leaf_rule.predict(pa.table(columns).filter(counted)).to_numpy()
        totals = np.zeros((len(classes), len(self.classes_)))
        np.add.at(totals, (leaves, labels[counted]), weights[counted])
        # A tie goes to the class that the leaf gives.
        totals[range(len(classes)), classes] += _TIE * weights[counted].min()
        self._leaf_shares = totals / totals.sum(axis=1, keepdims=True)

    def _columns_of(self, X: Any, reset: bool) -> dict[str, Any]:
        if not _is_frame(X):
            array = validate_data(self, X, reset=reset, dtype=np.float64, ensure_all_finite="allow-nan")
            return {f"x{i}": array[:, i] for i in range(array.shape[1])}
        validate_data(self, X, reset=reset, skip_check_array=True)
        frame = table_of(X)
        assert isinstance(frame, Frame)
        if len(set(frame.names)) < len(frame.names) or not frame.names:
            raise InputError("X must have at least one column, and no two of one name.")
        return {name: frame.column(i) for i, name in enumerate(frame.names)}

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = True
        return tags


def _is_frame(X: object) -> bool:
    return isinstance(X, pa.Table) or is_instance(X, "pandas", "DataFrame") or is_instance(X, "polars", "DataFrame")


def _unused(name: str, columns: dict[str, Any]) -> str:
    while name in {taken.strip().lower() for taken in columns}:
        name += "_"
    return name


def _checked_weights(given: Any, rows: int) -> Any:
    weights = check_array(given, ensure_2d=False, dtype=np.float64, input_name="sample_weight")
    if weights.shape != (rows,):
        raise InputError(f"sample_weight must have the shape ({rows},), got {weights.shape}")
    if not weights.any():
        raise InputError("sample_weight must not be all zero.")
    return weights
