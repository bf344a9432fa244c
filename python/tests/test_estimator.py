import itertools
import time
from pathlib import Path

import duckdb
import numpy as np
import pandas as pd
import psutil
import pytest
from joblib import parallel_config
from sklearn.datasets import load_iris
from sklearn.model_selection import cross_val_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.utils.estimator_checks import parametrize_with_checks

from asktree import OptimalTreeClassifier
from asktree._command import close_idle


@parametrize_with_checks([OptimalTreeClassifier()])
def test_scikit_learns_checks(estimator, check):
    check(estimator)


def test_three_classes_in_a_pipeline_with_cross_validation():
    X, y = load_iris(return_X_y=True)
    assert cross_val_score(make_pipeline(StandardScaler(), OptimalTreeClassifier()), X, y, cv=2).min() > 0.9


def test_a_stump_has_the_least_weight_of_mistakes():
    random = np.random.default_rng(1)
    X, y, weights = random.integers(0, 8, (60, 3)), random.integers(0, 3, 60), random.integers(0, 5, 60)
    stumps = itertools.product(range(3), range(8), range(3), range(3))
    least = min(weights[np.where(X[:, f] <= cut, yes, no) != y].sum() for f, cut, yes, no in stumps)

    model = OptimalTreeClassifier(depth=1).fit(X, y, sample_weight=weights)

    assert weights[model.predict(X) != y].sum() == model.mistakes_ == least


def test_a_fit_keeps_nothing_for_the_next():
    X, model = [[0], [1]], OptimalTreeClassifier(depth=1)

    for y in (["ask", "tell"], ["tell", "ask"]):
        assert model.fit(X, y).predict(X).tolist() == y
    assert not list(Path().iterdir())


def test_a_frame_needs_no_encoding_and_classes_keep_their_spelling(tickets):
    X = tickets.rename(columns={"hours": "label"})
    y = np.select([X.plan == "team", X.opened > pd.Timestamp("2024-05-01")], ["NA", "a"], "A")

    with pytest.warns(UserWarning, match="body.*free text"):
        model = OptimalTreeClassifier().fit(X, y)

    assert model.predict(X).tolist() == y.tolist()
    positions = duckdb.sql(f"SELECT {model.rule_.to_sql('duckdb')} AS p FROM X").df().p
    assert model.classes_[positions].tolist() == y.tolist()
    with pytest.raises(ValueError, match="feature names"):
        model.predict(X[X.columns[::-1]])


def test_probabilities_are_the_weighted_shares_in_each_leaf():
    X, y, weights = [[0], [0], [0], [1], [1], [1]], ["a", "a", "b", "b", "c", "a"], [1, 2, 1, 3, 1, 0]
    model = OptimalTreeClassifier(depth=1).fit(X, y, sample_weight=weights)
    np.testing.assert_allclose(model.predict_proba([[0], [1]]), [[0.75, 0.25, 0], [0, 0.75, 0.25]], atol=1e-6)


def test_fits_and_predictions_share_one_process_also_after_an_error_and_in_forks():
    X, y = load_iris(return_X_y=True)
    close_idle()
    others = set(psutil.Process().children())
    OptimalTreeClassifier().fit(X, y)
    [node] = set(psutil.Process().children()) - others
    with pytest.raises(ValueError, match="depth"):
        OptimalTreeClassifier(depth=9).fit(X, y)
    scores = cross_val_score(OptimalTreeClassifier(), X, y, cv=12)
    assert set(psutil.Process().children()) - others == {node}
    with parallel_config(backend="multiprocessing"):
        assert cross_val_score(OptimalTreeClassifier(), X, y, cv=12, n_jobs=2).tolist() == scores.tolist()
    node.kill()
    while node.status() != psutil.STATUS_ZOMBIE or node.num_threads() > 1:
        time.sleep(0.01)
    assert OptimalTreeClassifier().fit(X, y).mistakes_ == 6
