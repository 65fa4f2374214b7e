"""Each transform beside scikit-learn's, on training rows and on rows that it has not seen."""

import numpy as np
import pytest
from program import PROGRAM
from sklearn import datasets
from sklearn.decomposition import PCA
from sklearn.ensemble import RandomForestClassifier
from sklearn.impute import SimpleImputer
from sklearn.manifold import TSNE, LocallyLinearEmbedding, trustworthiness
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import (
    FunctionTransformer,
    MinMaxScaler,
    Normalizer,
    PolynomialFeatures,
    RobustScaler,
    StandardScaler,
    scale,
)
from transforming import divergence, transform

HELD_OUT = 9


def ours(chain, rows, training=None, **options):
    return transform(chain, rows, training, build=PROGRAM.parent, **options)[0]


def table(kind):
    """Correlated columns in mixed units."""
    random = np.random.default_rng(5)
    count = 8 if kind == "few rows" else 150
    rows = random.normal(size=(count + HELD_OUT, 12)) @ random.normal(size=(12, 12))
    rows = (rows + 3) * np.logspace(-1, 2, 12)
    if kind == "constant columns":
        rows[:, [0, 7]] = 0.1, -3
    if kind == "duplicate columns":
        rows[:, 4] = rows[:, 2]
    if kind == "duplicate rows":
        rows[10:14] = rows[20:24]
    if kind == "missing":
        rows[random.random(rows.shape) < 0.1] = np.nan
    return rows, count


def standard():
    """Taking the median off first changes nothing, but leaves a constant column exactly 0."""
    return [RobustScaler(with_scaling=False), StandardScaler()]


def theirs(steps, rows, count):
    pipeline = make_pipeline(SimpleImputer(strategy="median"), *steps)
    return np.vstack([pipeline.fit_transform(rows[:count]), pipeline.transform(rows[count:])])


def assert_same_up_to_sign(actual, expected, tolerance):
    assert actual.shape == expected.shape
    signs = np.sign(np.sum(actual * expected, axis=0))
    assert actual * signs == pytest.approx(expected, abs=tolerance * np.abs(expected).max())


KINDS = ["plain", "constant columns", "duplicate columns", "duplicate rows", "few rows", "missing"]


@pytest.mark.parametrize("kind", KINDS)
def test_scalings_and_polynomials(kind):
    rows, count = table(kind)
    for chain, steps in {
        "none": [],
        "standard": standard(),
        "minmax": [MinMaxScaler()],
        "none+unit": [Normalizer()],
        "unit": [*standard(), Normalizer(), *standard()],
        "poly": [*standard(), PolynomialFeatures()],
        "minmax+poly": [MinMaxScaler(), PolynomialFeatures()],
    }.items():
        np.testing.assert_allclose(
            ours(chain, rows, count), theirs(steps, rows, count), 1e-9, 1e-12, err_msg=chain
        )


@pytest.mark.parametrize("kind", KINDS)
def test_pca(kind):
    rows, count = table(kind)
    for chain, steps in {
        "pca": [StandardScaler(), PCA(0.95)],
        "pca:7": [StandardScaler(), PCA(7)],
        "none+pca:5": [PCA(5)],
    }.items():
        assert_same_up_to_sign(ours(chain, rows, count), theirs(steps, rows, count), 1e-9)


def test_components_beyond_the_rank_are_zero_even_for_new_rows():
    rows, count = table("few rows")
    scores = ours("pca:50", rows, count)
    assert scores.shape[1] == count and scores[:, -2].all() and not scores[:, -1].any()


@pytest.mark.parametrize("kind", KINDS)
def test_lle(kind):
    rows, count = table(kind)
    peer = LocallyLinearEmbedding(
        n_neighbors=min(12, count - 1), n_components=3, eigen_solver="dense"
    )
    # Of equal rows we take the earlier, and the peer either, unless the later is set a hair apart.
    apart = FunctionTransformer(lambda own: np.hstack([own, 1e-5 * np.eye(len(own), 4, -20)]))
    expected = theirs([StandardScaler(), apart, peer, *standard()], rows, count)
    assert_same_up_to_sign(ours("lle:3", rows, count), expected, 1e-5)


def test_lle_unrolls_a_sheet_whose_band_is_narrow():
    rows = datasets.make_swiss_roll(600 + HELD_OUT, random_state=1)[0]
    peer = LocallyLinearEmbedding(n_neighbors=10, n_components=2, eigen_solver="dense")
    assert_same_up_to_sign(ours("none+lle:2:10", rows, 600), theirs([peer], rows, 600), 1e-4)


def test_lle_spans_groups_that_share_no_neighbours():
    groups = np.arange(90) % 3
    rows = np.random.default_rng(0).normal(size=(90, 5)) + 100 * groups[:, None]
    places = ours("none+lle:2", rows)
    assert places.T @ places == pytest.approx(np.eye(2), abs=1e-9)
    assert places == pytest.approx(places[groups], abs=1e-6)


@pytest.mark.parametrize("kind", KINDS)
def test_decorrelate_keeps_the_first_of_correlated_columns(kind):
    rows, count = table(kind)
    filled = theirs([], rows, count)
    kept = []
    for index, column in enumerate(filled[:count].T):
        if np.ptp(column) and all(
            abs(np.corrcoef(column, filled[:count, other])[0, 1]) <= 0.4 for other in kept
        ):
            kept.append(index)
    assert 1 < len(kept) < 11
    np.testing.assert_allclose(ours("none+decorrelate:0.4", rows, count), filled[:, kept])


@pytest.mark.parametrize("chain", ["none+select", "none+select:3"])
def test_select_finds_the_planted_columns_from_the_training_labels_alone(chain):
    rows = np.random.default_rng(2).normal(size=(600, 12))
    classes = np.arange(600) % 2
    rows[:300, [1, 6, 10]] += 1.5 * classes[:300, None]
    rows[300:, 3] += 9 * classes[300:]
    rows[:, 0], rows[:, 5] = 7, rows[:, 4]
    peer = RandomForestClassifier(40, random_state=0).fit(rows[:300], classes[:300])
    assert list(np.flatnonzero(peer.feature_importances_ > 1 / 12)) == [1, 6, 10]
    assert np.array_equal(ours(chain, rows, 300, classes=classes), rows[:, [1, 6, 10]])


@pytest.mark.parametrize("kind", ["wine", "noise"])
def test_tsne_is_as_faithful_as_scikit_learns(kind):
    noise = np.random.default_rng(0).normal(size=(130, 40))
    rows = scale(datasets.load_wine().data if kind == "wine" else noise)
    picture, peer = ours("tsne", rows), TSNE(random_state=0).fit_transform(rows)
    assert trustworthiness(rows, picture) > trustworthiness(rows, peer) - 0.02
    assert divergence(rows, picture) < 1.05 * divergence(rows, peer)
