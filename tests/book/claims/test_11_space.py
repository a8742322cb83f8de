import numpy as np
import pytest
from scipy.stats import wasserstein_distance
from sklearn.ensemble import RandomForestRegressor
from sklearn.neighbors import KNeighborsRegressor

from foldwise import montecarlo as mc
from tests.simulation import agrees, exceeds


def gap(table, split, truth="Truth, map"):
    return mc.mean(table[split] - table[truth])


def test_the_quicker_models_agree_with_scikit_learn(chapter):
    c, data = chapter, chapter.samples["Clustered"]
    for pair in [
        (c.Neighbours(1), KNeighborsRegressor(1)),
        (c.Neighbours(5), KNeighborsRegressor(5)),
        (c.RandomForest(30, c.SEED), RandomForestRegressor(30, random_state=c.SEED)),
    ]:
        ours, theirs = (model.fit(data.X, data.y).predict(c.whole_map) for model in pair)
        assert ours == pytest.approx(theirs)


def test_random_cv_flatters_a_clustered_survey_and_blocks_come_nearer(chapter):
    random, blocks = (gap(chapter.clustered, s) for s in ("Random CV", "20 km blocks"))
    assert exceeds(0, random)
    assert abs(blocks.value) < -random.value / 2
    assert exceeds(0, gap(chapter.clustered, "5 km blocks"))


def test_blocks_malign_a_uniform_survey_and_random_cv_is_nearly_right(chapter):
    assert exceeds(gap(chapter.uniform, "Random CV"), 0)
    assert exceeds(0.06, gap(chapter.uniform, "Random CV"))
    assert exceeds(gap(chapter.uniform, "20 km blocks"), 0.3)


def test_a_new_region_needs_the_buffer(chapter):
    for table in chapter.study.values():
        assert exceeds(mc.mean(table["Truth, new region"]), 1.09**0.5)
        assert exceeds(0, gap(table, "20 km blocks", "Truth, new region"))
        assert agrees(gap(table, "Buffered blocks", "Truth, new region"), 0)


def test_distances_predict_the_error_of_one_neighbour(chapter):
    for name, measured in chapter.measured.items():
        for column in measured:
            assert agrees(mc.mean(measured[column] - chapter.formula[name][column]), 0)


def test_larger_blocks_give_larger_errors(chapter):
    for table in chapter.study.values():
        assert table[chapter.keys[:-1]].mean().is_monotonic_increasing


def test_matching_distances_comes_near_the_truth_by_hand_and_in_the_audit(chapter):
    for tables, split in [(chapter.study, "Matched"), (chapter.audits, "Audit")]:
        assert exceeds(0.06, gap(tables["Uniform"], split))
        assert exceeds(gap(tables["Uniform"], split), -0.06)
        assert agrees(gap(tables["Clustered"], split), 0)


def test_the_search_keeps_short_distances_only_for_the_uniform_survey(chapter):
    c, ranks = chapter, {}
    for name, data in c.samples.items():
        means = [c.held_out_distances(data.X, cv).mean() for cv in c.clustered_splits(data.X)]
        kept = c.held_out_distances(data.X, c.matched_split(data.X, c.whole_map))
        ranks[name] = np.sum(np.less(means, kept.mean()))
    assert ranks["Uniform"] < 3 < ranks["Clustered"] < 19


def test_a_clustered_survey_gets_a_wider_interval(chapter):
    assert exceeds(mc.mean(chapter.ends["Uniform"]), mc.mean(chapter.ends["Clustered"]))


def test_no_folds_match_a_new_region(chapter):
    assert 0 < chapter.far.interval.low < chapter.far.interval.high == np.inf
    assert "at least" in chapter.far.sentence


def test_the_audit_is_of_the_surveyed_area_when_it_is_not_given_the_places(chapter):
    for data in chapter.samples.values():
        assert "convex hull" in chapter.audit_map(data, None).sentence


def test_on_real_terrain_matching_avoids_the_wrong_split_of_each_survey(chapter):
    for name, wrong in [("Uniform", "5 km blocks"), ("Clustered", "Random CV")]:
        table = chapter.ground[name]
        assert abs(gap(table, "Matched").value) < abs(gap(table, wrong).value) / 3


def test_a_lowland_survey_matches_the_distances_and_misses_the_error(chapter):
    c, X = chapter, chapter.pictured["Lowland"]
    found, wanted = (
        c.held_out_distances(X, c.matched_split(X, c.cells[::17])),
        c.nearest(c.cells[::17], X),
    )
    assert 1 / 1.5 < found.mean() / wanted.mean() < 1.5
    assert wasserstein_distance(found, wanted) < 0.5
    assert exceeds(mc.mean(c.lowland["Truth, map"] / c.lowland["Matched"]), 2)


def test_random_cv_ranks_the_terrain_surveys_backwards(chapter):
    uniform, clustered, _ = chapter.ground.values()
    assert exceeds(mc.mean(uniform["Random CV"]), mc.mean(clustered["Random CV"]))
    assert exceeds(mc.mean(clustered["Truth, map"]), mc.mean(uniform["Truth, map"]))
