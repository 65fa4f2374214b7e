"""effects.csv and means.csv against SciPy and statsmodels, on simulated tables."""

import numpy as np
import pandas as pd
import pytest
import statsmodels.formula.api as smf
from program import handtrace
from scipy import stats
from statsmodels.stats.anova import AnovaRM
from statsmodels.stats.multitest import multipletests
from statsmodels.stats.oneway import anova_oneway
from studies import record, study_rows, write_study

FEATURES = ["strong", "weak", "null", "huge"]


def simulated(people=9, repeats=2):
    """`side` and `depth` vary within participants, `sex` and `site` between them."""
    random = np.random.default_rng(4)
    rows = [
        (f"p{who}", "fm"[who % 2], "abc"[who % 3], side, depth)
        for who in range(people)
        for side in ("left", "right")
        for depth in (-2, 0, 5)
        for _ in range(repeats)
    ]
    data = pd.DataFrame(rows, columns=["participant", "sex", "site", "side", "depth"])
    effect = data.depth / 3 - (data.side == "right") + (data.sex == "m") + (data.site == "c")
    own = data.participant.map({name: random.normal() for name in data.participant.unique()})
    for name, size in zip(FEATURES, [3, 0.3, 0, 40]):
        data[name] = size * effect + own + random.normal(size=len(data)) * (1 + data.depth.abs())
    return data


def analyse(folder, data, factors, features=FEATURES):
    data.to_csv(folder / "table.csv", index=False)
    options = ["--factors", factors, "--features", ",".join(features)]
    handtrace("classify", folder / "table.csv", "-o", folder / "out", *options)
    read = {"keep_default_na": False, "na_values": [""]}
    effects = pd.read_csv(folder / "out/effects.csv", **read).set_index(["factor", "feature"])
    return effects, pd.read_csv(folder / "out/means.csv", dtype={"level": str})


def close(value):
    return pytest.approx(value, rel=1e-7, abs=0)


def test_two_crossed_factors_agree_with_the_two_way_anova_of_cell_means(tmp_path):
    data = simulated(repeats=4)
    data = data[(data.index % 4 == 0) | ((data.side == "left") == (data.depth > 0))]
    effects, _ = analyse(tmp_path, data, "side,depth")
    cells = data.groupby(["participant", "side", "depth"])[FEATURES].mean().reset_index()
    for name in FEATURES:
        anova = AnovaRM(cells, name, "participant", ["side", "depth"]).fit().anova_table
        pair, row = cells.pivot_table(name, "participant", "side"), effects.loc["side", name]
        paired, change = stats.ttest_rel(pair.right, pair.left), pair.right - pair.left
        assert row.test == "paired_t" and (row.from_level, row.to_level) == ("left", "right")
        assert row.statistic**2 == close(anova["F Value"]["side"])
        assert [row.statistic, row.p_value] == close([paired.statistic, paired.pvalue])
        assert [row.difference_low, row.difference_high] == close(paired.confidence_interval())
        assert row.effect_size == close(change.mean() / change.std())
        centres = 3 * np.array([row.effect_low, row.effect_high])
        assert stats.nct.cdf(row.statistic, 8, centres) == pytest.approx([0.975, 0.025], abs=1e-6)

        wide, row = cells.pivot_table(name, "participant", "depth"), effects.loc["depth", name]
        contrasts = np.linalg.svd(np.eye(3) - 1 / 3)[0][:, :2]
        roots = np.linalg.eigvalsh(np.cov((wide.values @ contrasts).T))
        epsilon, f = roots.sum() ** 2 / (2 * (roots**2).sum()), anova["F Value"]["depth"]
        assert [row.statistic, row.epsilon, row.df2] == close([f, epsilon, 16 * epsilon])
        assert row.p_value == close(stats.f.sf(f, 2 * epsilon, 16 * epsilon))
        assert row.effect_size == close(f / (f + 8))
        assert [row.from_mean, row.to_mean] == close([wide.mean().min(), wide.mean().max()])
        for bound, share in [(row.effect_low, 0.975), (row.effect_high, 0.025)]:
            below = stats.ncf.cdf(f, row.df1, row.df2, 1e-12 + 9 * row.df1 * bound / (1 - bound))
            assert below == pytest.approx(share, abs=1e-6) if bound else below < share
    assert effects.q_value.values == close(multipletests(effects.p_value, method="fdr_bh")[1])


@pytest.mark.parametrize("people,factor", [(14, "sex"), (14, "site"), (1, "side"), (1, "depth")])
def test_groups_and_one_persons_trials_take_welchs_tests(tmp_path, people, factor):
    data = simulated(people, repeats=5).iloc[3:]
    effects, _ = analyse(tmp_path, data, factor)
    units = data.groupby(["participant", factor])[FEATURES].mean().reset_index()
    for name in FEATURES:
        groups = [part[name] for _, part in (units if people > 1 else data).groupby(factor)]
        welch, row = anova_oneway(groups), effects.loc[factor, name]
        assert [row.p_value, row.df2] == close([welch.pvalue, welch.df_denom])
        assert row.participants == people and ("one person" in str(row.note)) == (people == 1)
        if len(groups) == 2:
            spread = np.sqrt((groups[0].var() + groups[1].var()) / 2)
            assert row.effect_size == close((groups[1].mean() - groups[0].mean()) / spread)
    assert ("that person only" in (tmp_path / "out/report.html").read_text()) == (people == 1)


def test_empty_cells_are_filled_by_least_squares_and_a_missing_level_leaves_one_out(tmp_path):
    data = simulated()
    data = data[~((data.participant == "p0") & (data.side == "left") & (data.depth == 5))]
    data = data[~((data.participant == "p1") & (data.depth == 0))].copy()
    data.loc[(data.participant == "p2") & (data.depth == 5), "weak"] = np.nan
    effects, means = analyse(tmp_path, data, "side,depth")
    cells = data[data.participant == "p0"].groupby(["side", "depth"]).strong.mean().reset_index()
    grid = pd.DataFrame({"side": ["left", "right"] * 3, "depth": np.repeat([-2, 0, 5], 2)})
    fitted = smf.ols("strong ~ side + C(depth)", cells).fit().predict(grid)
    for factor in ("side", "depth"):
        own = means[(means.participant == "p0") & (means.factor == factor)]
        assert own.strong.values == close(fitted.groupby(grid[factor]).mean().values)
    left_out = effects.participants_left_out
    assert [left_out[key] for key in [("depth", "strong"), ("depth", "weak")]] == [1, 2]
    assert left_out["side", "weak"] == 0


@pytest.mark.parametrize("cause,bystander", [("depth", "side"), ("depth", "sex"), ("site", "sex")])
def test_one_factors_effect_is_not_credited_to_another(tmp_path, cause, bystander):
    data = simulated(people=60, repeats=3)
    is_high = data[cause] == data[cause].max()
    leans = is_high == (data[bystander] == data[bystander].max())
    kept = data.participant.str[1:].astype(int) < 18 if cause == "site" else data.index % 3 == 0
    data = data[leans | kept].assign(y=lambda rows: rows.null + 50 * is_high)
    assert analyse(tmp_path, data, bystander, ["y"])[0].p_value[bystander, "y"] < 0.01
    p_values = analyse(tmp_path, data, f"{cause},{bystander}", ["y"])[0].p_value
    assert p_values[bystander, "y"] > 0.05 and p_values[cause, "y"] < 1e-6


def test_what_cannot_be_tested_has_empty_cells_and_a_reason(tmp_path):
    data = simulated().assign(same=0.1, absent=np.nan, exact=lambda rows: 0.1 * rows.depth)
    features = ["same", "absent", "exact", "strong"]
    effects, _ = analyse(tmp_path, data, "depth", features)
    assert list(effects.p_value.notna()) == [True, False, False, False]
    assert effects.q_value.iloc[0] == effects.p_value.iloc[0] and effects.note[1:].nunique() == 3
    assert "nan" not in (tmp_path / "out/effects.csv").read_text().lower()
    effects, _ = analyse(tmp_path, data.assign(twin=data.depth * 2), "depth,twin")
    assert effects.p_value.isna().all() and effects.note.str.contains("together with").all()
    analyse(tmp_path, data, "side", ["null"])
    assert record(tmp_path / "out")["answer"].startswith("No effect survives")


def test_a_run_needs_no_label_and_checks_its_factors_first(tmp_path):
    study, out = write_study(tmp_path / "study", *study_rows(4, 4)), tmp_path / "out"
    for factors, code, words in [("targt", 1, "'target'"), ("target,Target", 2, "twice")]:
        assert words in handtrace("run", study, "-o", out, "--factors", factors, expect=code).stderr
        assert not out.exists()
    handtrace("run", study, "-o", out, "--factors", "target")
    assert {"effects.csv", "means.csv"} <= set(record(out)["files"])
    means = pd.read_csv(out / "means.csv").groupby("level").trajDist.mean()
    assert means["far"] - means["near"] == pytest.approx(99, abs=2)
    assert 'class="band"' in (out / "report.html").read_text()
