"""Fitts's law with pandas and statsmodels, and simulated logs to try it on."""

import numpy as np
import pandas as pd
import statsmodels.api as sm

FORMS = {
    "fitts": ["fitts"],
    "welford": ["welford"],
    "shannon": ["shannon"],
    "meyer": ["meyer"],
    "3d": ["shannon", "inclination", "sine", "cosine"],
}
TARGET = ["target_distance", "target_width"]
PLACES = {name: [f"{name}_{axis}" for axis in "xyz"] for name in ("start", "end", "object")}


def simulated_log(
    people: int, repeats: int, seed: int, law: tuple[float, ...] = (0.2, 0.1, 0.001, 0.03)
) -> pd.DataFrame:
    """In millimetres with y up. `law` is a, b, seconds a degree of inclination, and a unit of the
    azimuth's sine."""
    random = np.random.default_rng(seed)
    levels = [[f"p{i:03}" for i in range(people)], [120, 240, 480], [12, 30], [45, 90, 135]]
    names = ["participant", *TARGET, "inclination", "azimuth", "repeat"]
    log = pd.MultiIndex.from_product([*levels, [0, 90, 225], range(repeats)], names=names)
    log = log.to_frame(index=False).drop(columns="repeat")
    log["trial"] = log.index + 1
    down, around = np.radians(log.inclination), np.radians(log.azimuth)
    way = np.c_[np.sin(down) * np.sin(around), np.cos(down), np.sin(down) * np.cos(around)]
    start = random.normal(0, 50, way.shape)
    target = start + way * log[["target_distance"]].to_numpy()
    end = target + random.normal(size=way.shape) * log[["target_width"]].to_numpy() / 6
    log[sum(PLACES.values(), [])] = np.c_[start, end, target]
    bits = np.log2(log.target_distance / log.target_width + 1)
    log["movement_time"] = (
        law[0] + law[1] * bits + law[2] * log.inclination + law[3] * np.sin(around)
    ) * random.lognormal(0, 0.08, len(log))
    log["movement_time"] += np.repeat(random.uniform(-0.02, 0.02, people), len(log) // people)
    return log


def participant_offsets(own: pd.DataFrame, keys: list[str]) -> pd.Series:
    """By least squares, beside an effect for each condition. A complete design needs none."""
    people, conditions = pd.get_dummies(own.participant), pd.get_dummies(own.groupby(keys).ngroup())
    if len(own) == people.shape[1] * conditions.shape[1]:
        return pd.Series(0.0, people.columns)
    effects = np.linalg.lstsq(np.c_[people, conditions], own.movement_time, None)[0]
    return pd.Series(effects[: people.shape[1]], people.columns)


def fits(log: pd.DataFrame) -> pd.DataFrame:
    keys = [*TARGET, "inclination", "azimuth"]
    own = log.groupby(["participant", *keys]).movement_time.mean().reset_index()
    ratio, around = own.target_distance / own.target_width, np.radians(own.azimuth)
    own = own.assign(fitts=np.log2(2 * ratio), welford=np.log2(ratio + 0.5), meyer=np.sqrt(ratio))
    own = own.assign(shannon=np.log2(ratio + 1), sine=np.sin(around), cosine=np.cos(around), one=1)

    has_offsets = participant_offsets(own, keys).any()

    def means(rows: pd.DataFrame) -> pd.DataFrame:
        if has_offsets:
            offsets = participant_offsets(rows, keys)
            shifts = offsets.loc[rows.participant] - offsets.mean()
            rows = rows.assign(movement_time=rows.movement_time - shifts.to_numpy())
        return rows.drop(columns="participant").groupby(keys).mean().reset_index()

    everyone = means(own)
    folds = [(means(own.drop(held.index)), held) for _, held in own.groupby("participant")]
    baseline = np.concatenate([new.movement_time - old.movement_time.mean() for old, new in folds])
    rows = {}
    for form, terms in FORMS.items():
        terms = ["one", *terms]
        fit = sm.OLS(everyone.movement_time, everyone[terms]).fit()
        row = {"r_squared": fit.rsquared, "adjusted_r_squared": fit.rsquared_adj, "aic": fit.aic}
        for name, term in zip(["a", "b", "inclination", "sin_azimuth", "cos_azimuth"], terms):
            row[name] = fit.params[term]
            row[f"{name}_low"], row[f"{name}_high"] = fit.conf_int().loc[term]
        errors = [
            new.movement_time - new[terms] @ np.linalg.lstsq(old[terms], old.movement_time, None)[0]
            for old, new in folds
        ]
        row["held_out_rmse"] = np.sqrt(np.mean(np.concatenate(errors) ** 2))
        rows[form] = row | {"baseline_rmse": np.sqrt(np.mean(baseline**2))}
    return pd.DataFrame(rows).T


def throughput(log: pd.DataFrame) -> pd.DataFrame:
    """By the law of cosines, as the standard's users usually do it."""
    start, end, target = (log[columns].to_numpy() for columns in PLACES.values())
    a, b, c = (np.linalg.norm(way, axis=1) for way in (target - start, end - target, end - start))
    beyond = (c**2 - b**2 - a**2) / (2 * a)
    log = log.assign(beyond=beyond, moved=a + beyond, miss=b > log.target_width / 2)
    cells = log.groupby(["participant", *TARGET]).agg(
        effective_distance=("moved", "mean"),
        effective_width=("beyond", "std"),
        movement_time=("movement_time", "mean"),
        miss_share=("miss", "mean"),
    )
    cells["effective_width"] *= 4.133
    cells["effective_id"] = np.log2(cells.effective_distance / cells.effective_width + 1)
    return cells.assign(throughput=cells.effective_id / cells.movement_time)
