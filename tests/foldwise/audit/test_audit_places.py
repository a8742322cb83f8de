"""An audit of new places: folds matched to `at` or to the surveyed area, and squares."""

import re

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import stats
from scipy.spatial import Delaunay, KDTree
from scipy.spatial.distance import cdist
from sklearn.linear_model import Ridge
from sklearn.metrics.pairwise import haversine_distances
from sklearn.neighbors import KNeighborsRegressor
from sklearn.preprocessing import MinMaxScaler, StandardScaler

import foldwise as fw
from foldwise._audit.designs.surveyed_area import grid_inside_hull
from tests.foldwise.audit.audit_data import PLACES, ZERO, audit, kinds, visits, watched

COORDS = PLACES["coords"]
MAP = pd.DataFrame(np.array(list(np.ndindex(20, 20))) * 5 + 2.5, columns=COORDS)


def survey(clustered, seed=0):
    """200 rows of a smooth surface on a map of side 100, in 20 tight clusters or scattered."""
    rng = np.random.default_rng(seed)
    points = rng.uniform(0, 100, (200, 2))
    if clustered:
        points = points[:20].repeat(10, axis=0) + rng.normal(0, 0.5, (200, 2))
    return visits(patients=20, times=10).assign(
        east=points[:, 0], north=points[:, 1], pressure=surface(*points.T)
    )


def surface(east, north):
    return np.sin(east / 12) + np.cos(north / 12)


def nearest(places, sample):
    return cdist(places[COORDS], sample[COORDS]).min(axis=1)


def held_out(pairs):
    return np.concatenate([nearest(test, train) for train, test in pairs])


@pytest.mark.parametrize("clustered", [False, True])
def test_held_out_rows_lie_as_far_from_training_as_the_places_do_from_the_sample(clustered):
    frame = survey(clustered)
    seen = watched(frame, **PLACES, time=None, at=MAP)
    wanted, found = nearest(MAP, frame), held_out(seen.matching)
    assert sorted(seen.report.run.losses.row) == list(frame.index)
    assert found.mean() == pytest.approx(wanted.mean(), rel=0.25)
    assert stats.wasserstein_distance(found, wanted) < wanted.mean() / 3
    # Random folds suit a scattered sample, and are far too near for a clustered one.
    assert (held_out(seen.random).mean() < wanted.mean() / 5) == clustered
    assert "For the 400 places given" in seen.report.sentence
    assert f"a mean of {found.mean():.3g} against {wanted.mean():.3g})" in seen.report.sentence
    assert "unmatched_places" not in kinds(seen.report)


@pytest.mark.parametrize("clustered", [False, True])
def test_the_estimate_finds_the_error_on_the_map(clustered):
    model = KNeighborsRegressor(1)

    def log_ratios(seed):
        frame = survey(clustered, seed)
        report = audit(frame, model, features=COORDS, **PLACES, at=MAP, rng=seed)
        errors = model.fit(frame[COORDS], frame.pressure).predict(MAP) - surface(
            MAP.east, MAP.north
        )
        return np.log([report.estimate, report.naive]) - np.log(np.mean(errors**2)) / 2

    matched, random = np.exp(np.mean([log_ratios(seed) for seed in range(4)], axis=0))
    assert matched == pytest.approx(1, abs=0.25)
    assert random < 0.2 if clustered else random == pytest.approx(1, abs=0.25)


def test_the_interval_for_one_place_is_as_wide_as_the_places_differ():
    frame = survey(clustered=False)
    report = audit(frame, ZERO, **PLACES, at=frame[COORDS][:1] + 0.01, loss="absolute")
    losses = report.run.losses.loss
    assert "held out rows" in report.sentence
    # The variance of the mean of all the places, and that of one more.
    assert report.interval.se**2 == pytest.approx(losses.sem() ** 2 + losses.var())


def test_a_search_holds_out_the_same_clusters():
    seen = watched(survey(clustered=True), **PLACES, at=MAP, search=True)
    assert len(seen.matching) == 30
    assert min(nearest(test, train).mean() for train, test in seen.matching) > 3


def test_any_form_of_the_places_gives_the_same_report():
    frame = survey(clustered=True)
    forms = [
        MAP.to_numpy(),
        MAP.to_numpy().tolist(),
        MAP.rename(columns={"east": "EAST", "north": " North"}),
        MAP.assign(name="a field")[["name", "north", "east"]][::-1],
        MAP.reindex(range(403)),
    ]
    expected = repr(audit(frame, **PLACES, at=MAP))
    assert [repr(audit(frame, **PLACES, at=form)) for form in forms] == [expected] * len(forms)


def test_places_farther_than_any_folds_can_imitate_get_no_upper_limit():
    report = audit(survey(clustered=False), **PLACES, at=MAP + 1000)
    assert (report.interval.high, report.gain.low) == (np.inf, -np.inf)
    assert "so the RMSE is at least" in report.sentence


def test_places_nearer_than_any_folds_can_imitate_get_no_lower_limit():
    report = audit(survey(clustered=False), **PLACES, at=survey(clustered=False))
    assert report.interval.low == 0
    assert "so the RMSE is at most" in report.sentence


def test_a_sample_from_two_sites_holds_out_each_in_turn():
    frame = visits().assign(east=[0, 1] * 66, north=[1, 0] * 66)
    seen = watched(frame, **PLACES, at=[[1.5, 1.5]])
    assert held_out(seen.matching) == pytest.approx([np.sqrt(2)] * 132)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"at": "map.csv"}, "at must hold the places"),
        ({"at": [1, 2]}, r"n × 2 array; got shape \(2,\)"),
        ({"at": np.ones((4, 3))}, r"got shape \(4, 3\)"),
        ({"at": MAP[:0]}, r"got shape \(0, 2\)"),
        ({"at": MAP[["east"]]}, "For at, coords names 'north'"),
        (
            {"at": MAP.assign(east=MAP.east.where(MAP.index != 7))},
            r"at\[east\].*missing.*\[7\]",
        ),
        ({"at": [[1, np.inf]]}, "not finite"),
        ({"at": MAP, "block_size": 10}, "no use for block_size"),
        ({"at": MAP, "buffer": 10}, "no use for buffer"),
        ({"at": MAP, "predict": "same_population"}, "no use for at"),
        ({"at": MAP, "frame": visits().assign(east=1, north=1)}, "only 1 place"),
        ({"block_size": 1e-300}, "the limit is 1e.15 squares"),
    ],
)
def test_places_that_cannot_be_used_are_named(options, message):
    with pytest.raises(ValueError, match=message):
        audit(**PLACES | options)


def test_the_estimate_pools_five_grids_that_each_test_every_row():
    frame = survey(clustered=False)
    report = audit(frame, **PLACES, block_size=20)
    losses = report.run.losses
    folds = losses.pivot_table("fold", index="row", columns="repeat")
    assert folds.shape == (200, 5)
    assert len(losses) == 1000
    assert (
        len({frozenset(map(frozenset, folds.groupby(i).groups.values())) for i in folds}) == 5
    )
    assert report.estimate == pytest.approx(np.sqrt(losses.loss.mean()))


def test_the_interval_for_squares_adds_a_new_region_to_the_corrected_t():
    report = audit(survey(clustered=False), **PLACES, block_size=20, loss="absolute")
    losses = report.run.losses
    excess = (losses.loss - losses.loss.mean()).groupby([losses.repeat, losses.fold]).sum()
    scores = excess * len(excess) / len(losses)
    # Ten folds, and a region as large as two of them.
    assert report.interval.se**2 == pytest.approx((1 / 10 + 1 / 9 + 1 / 2) * scores.var())
    assert "a fifth as large as the survey" in report.sentence


def on_the_grid(frame, **options):
    return audit(frame, KNeighborsRegressor(1), features=COORDS, **PLACES, **options)


@pytest.mark.parametrize("options", [{"buffer": 0}, {"block_size": 20}], ids=str)
def test_an_outlying_point_does_not_move_the_squares(options):
    frame = survey(clustered=False)
    row = frame[COORDS].sum(axis=1).idxmin()
    reports = []
    for distance in (207, 1013):
        frame.loc[row, COORDS] = -distance
        reports.append(on_the_grid(frame, **options))
    near, far = (report.run.losses.query(f"row != {row}") for report in reports)
    pd.testing.assert_frame_equal(near, far)
    side = re.search(r"squares of side (\S+),", reports[1].sentence)[1]
    assert float(side) == pytest.approx(100 / 5, rel=0.05)


@pytest.mark.parametrize("options", [{}, {"buffer": 0}], ids=str)
def test_the_origin_of_the_coordinates_decides_nothing(options):
    frame = survey(clustered=False)
    moved = frame.assign(east=frame.east + 507, north=frame.north - 33)
    there, here = (on_the_grid(rows, **options).estimate for rows in (moved, frame))
    assert there == pytest.approx(here)


DEGREES = visits().rename(columns={"east": "lon", "north": "lat"})


def around_the_world(n=300):
    """Places on both sides of the date line, from the equator almost to the pole."""
    rng = np.random.default_rng(0)
    lon = (rng.uniform(90, 270, n) + 180) % 360 - 180
    return visits(n, 1).assign(lon=lon, lat=rng.uniform(0, 88, n))


def nearest_in_km(places, sample):
    angles = haversine_distances(*(np.radians(p[["lat", "lon"]]) for p in (places, sample)))
    return 6371 * angles.min(axis=1)


@pytest.mark.parametrize("coords", [["lon", "lat"], ["lat", "lon"]])
def test_degrees_are_matched_by_their_distances_on_the_earth(coords):
    frame = around_the_world()
    at = frame[:40].assign(lat=-frame.lat[:40] / 8)
    seen = watched(frame, **PLACES | {"coords": coords, "at": at})
    found = np.concatenate([nearest_in_km(test, train) for train, test in seen.matching])
    said = re.search(r"a mean of (\S+) km against (\S+) km", seen.report.sentence).groups()
    assert [float(text.replace(",", "")) for text in said] == pytest.approx(
        [found.mean(), nearest_in_km(at, frame).mean()], rel=0.005
    )
    with pytest.raises(ValueError, match="at has the latitude 120"):
        audit(frame, **PLACES | {"coords": coords, "at": [[120, 120]]})


def test_a_buffer_among_degrees_is_in_degrees_of_a_great_circle():
    frame = around_the_world()
    seen = watched(frame, **PLACES | {"coords": ["lon", "lat"], "buffer": 8})
    for train, test in seen.matching:
        assert set(train.index) == set(frame.index[nearest_in_km(frame, test) > 8 * 111.195])
    assert "a buffer of 890 km" in seen.report.sentence
    sized = audit(frame, **PLACES | {"coords": ["lon", "lat"], "block_size": 9})
    assert re.search("squares of side 1,00[01] km", sized.sentence)


def test_rows_that_share_a_site_are_searched_once(monkeypatch):
    sizes = []

    def counted(points, **options):
        sizes.append(len(points))
        return KDTree(points, **options)

    monkeypatch.setattr("foldwise._audit.designs.distance_matching.KDTree", counted)
    frame = visits(30, 20)
    frame[["east", "north"]] = frame.groupby("patient")[["east", "north"]].transform("first")
    audit(frame, **PLACES, at=visits())
    assert max(sizes) == 30


def test_spatial_blocks_warn_of_degrees_too():
    X, places, cv = DEGREES[["dose"]], DEGREES[["lon", "lat"]], fw.SpatialBlocks(size=10)
    with pytest.warns(UserWarning, match="look like degrees"):
        next(cv.split(X, groups=places))
    with pytest.warns(UserWarning, match="look like degrees") as caught:
        fw.evaluate(Ridge(), X, DEGREES.pressure, cv=cv, groups=places)
    assert len(caught) == 1


def mean_distances(report):
    """Those of the held-out rows and of the places, as the sentence gives them."""
    said = re.search(r"a mean of (\S+)(?: km)? against ([^ )]+)", report.sentence).groups()
    return [float(text.replace(",", "")) for text in said]


@pytest.mark.parametrize("clustered", [False, True])
def test_without_at_the_estimate_finds_the_error_on_the_surveyed_area(clustered):
    def log_ratio(seed):
        frame = survey(clustered, seed)
        report = on_the_grid(frame, rng=seed)
        assert "over the surveyed area (the sample’s convex hull)" in report.sentence
        area = MAP[Delaunay(frame[COORDS]).find_simplex(MAP) >= 0]
        assert mean_distances(report)[1] == pytest.approx(nearest(area, frame).mean(), rel=0.1)
        model = KNeighborsRegressor(1).fit(frame[COORDS], frame.pressure)
        errors = model.predict(area) - surface(area.east, area.north)
        return np.log(report.estimate) - np.log(np.mean(errors**2)) / 2

    assert np.exp(np.mean([log_ratio(seed) for seed in range(4)])) == pytest.approx(1, abs=0.25)


@settings(max_examples=20)
@given(seed=st.integers(0, 1000), width=st.sampled_from([1, 0.03]))
def test_the_grid_fills_a_triangle_evenly(seed, width):
    rng = np.random.default_rng(seed)
    corners = np.array([[0, 0], [1, 0], [rng.uniform(), width]])
    angle = rng.uniform(0, np.pi)
    corners = 5e6 + 100 * corners @ [
        [np.cos(angle), np.sin(angle)],
        [-np.sin(angle), np.cos(angle)],
    ]
    grid = grid_inside_hull(corners)
    shares = np.linalg.solve((corners[1:] - corners[0]).T, (grid - corners[0]).T)
    assert shares.min() > -1e-6
    assert shares.sum(axis=0).max() < 1 + 1e-6
    assert shares.mean(axis=1) == pytest.approx([1 / 3, 1 / 3], abs=0.02)


@pytest.mark.parametrize("rows", [12, 200])
def test_a_stray_point_adds_nothing_to_the_surveyed_area(rows):
    frame = survey(clustered=False)[:rows]
    report = on_the_grid(pd.concat([frame, frame[:1].assign(east=-5000)], ignore_index=True))
    assert "without its stray points" in report.sentence
    found, wanted = mean_distances(report)
    assert wanted == mean_distances(on_the_grid(frame))[1]
    assert found < 2 * wanted


@pytest.mark.parametrize("slope", [0, 0.75])
@pytest.mark.parametrize("sites", [2, 3, 44])
def test_the_area_of_a_transect_is_its_line(sites, slope):
    """Between evenly spaced sites, the mean distance to one is a quarter of their spacing."""
    along = np.arange(132) % sites
    report = audit(visits().assign(east=along, north=slope * along), **PLACES)
    assert mean_distances(report)[1] == pytest.approx(np.hypot(1, slope) / 4, rel=0.01)


def test_the_surveyed_area_may_cross_the_date_line():
    frame = survey(clustered=False)
    lon, lat = (frame.east / 100 + 359.5) % 360 - 180, frame.north / 100
    report = audit(frame.assign(lon=lon, lat=lat), **PLACES | {"coords": ["lon", "lat"]})
    on_a_plane = mean_distances(audit(frame, **PLACES))[1]
    assert mean_distances(report)[1] == pytest.approx(1.11195 * on_a_plane, rel=0.02)


@pytest.mark.parametrize("clustered", [False, True])
def test_a_large_sample_is_matched_by_some_of_its_rows(clustered):
    frame = pd.concat([survey(clustered)] * 15, ignore_index=True)
    moves = np.random.default_rng(0).uniform(0, 1 if clustered else 100, (3000, 2))
    frame[COORDS] = (frame[COORDS] + moves) % 100
    seen = watched(frame, **PLACES, time=None, at=MAP)
    found = held_out(seen.matching).mean()
    assert mean_distances(seen.report)[0] == pytest.approx(found, rel=0.1)
    assert "unmatched_places" not in kinds(seen.report)


@pytest.mark.parametrize("scaler", [StandardScaler(), MinMaxScaler()], ids=str)
def test_scaled_coordinates_are_not_degrees_whatever_their_names(scaler):
    frame = DEGREES.copy()
    frame[["lon", "lat"]] = frame[COORDS] = scaler.fit_transform(frame[["lon", "lat"]])
    named = audit(frame, **PLACES | {"coords": ["lon", "lat"]})
    assert named.sentence == audit(frame, **PLACES).sentence
