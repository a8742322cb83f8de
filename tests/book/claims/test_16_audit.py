import pytest

from foldwise import montecarlo as mc
from tests.simulation import agrees, exceeds
from tools.notebooks import ROOT


def test_the_file_is_what_its_generator_gives(chapter):
    stored = (ROOT / "book" / "data" / "visits.csv").read_text("utf-8")
    assert stored == chapter.simulated.to_csv(index=False, lineterminator="\n")
    assert chapter.table.patient.nunique() == 60


def test_the_report_has_the_two_warnings_discussed(chapter):
    no_gain, identified = chapter.report.warnings
    assert "may be no better" in no_gain
    assert "“clinic”, “age” and “height” together identify" in identified


def test_the_picture_is_as_its_caption_says(chapter):
    report = chapter.report
    assert [round(x) for x in (report.naive, report.estimate, report.baseline)] == [6, 13, 14]
    assert report.interval.covers(report.baseline)


def test_the_straight_line_really_is_better_for_new_patients(chapter):
    c, fresh = chapter, chapter.deployments["future_new_groups"]
    line = c.straight.fit(c.table[c.features], c.table.pressure)
    errors = [(fresh.pressure - m.predict(fresh[c.features])) ** 2 for m in (c.model, line)]
    assert exceeds(mc.mean(errors[0] - errors[1]), 0)


def test_the_last_known_value_is_the_harder_baseline(chapter):
    wide = chapter.table.pivot(index="date", columns="patient", values="pressure")
    steps = wide.diff().tail(6).to_numpy()
    assert chapter.returning.baseline == pytest.approx((steps**2).mean() ** 0.5)
    assert chapter.returning.baseline < chapter.reports["future"].baseline


def test_each_question_gets_its_own_answer(chapter):
    truths, reports = chapter.truths, chapter.reports
    assert list(truths) == sorted(truths, key=lambda question: truths[question].value)
    for question, report in reports.items():
        assert report.estimate == pytest.approx(truths[question].value, rel=0.15)
    widths = [report.interval.width for report in reports.values()]
    assert min(widths[2:]) > 1.5 * max(widths[:2])


def test_the_mended_file_gives_the_clean_answer(chapter):
    assert chapter.mended.interval == chapter.simpler.interval
    with pytest.raises(ValueError, match="decimal=','"):
        chapter.audit_saved()


def test_random_folds_flatter_the_tuned_classifier(chapter):
    assert chapter.tuned.metric == "error rate"
    assert chapter.tuned.naive < chapter.tuned.interval.low
    assert "may be no better" in chapter.tuned.warnings[0]


def test_the_live_line_agrees_with_the_stored_one(chapter):
    log, symmetric = chapter.outcomes["Log scale"], chapter.outcomes["Symmetric"]
    assert agrees(mc.mean(log["Covers"]), chapter.covers("Rows: 200, census"))
    assert symmetric["Too low"].sum() > log["Too low"].sum() > log["Too high"].sum()


def test_the_summary_tables_verdicts(chapter):
    optimism = chapter.optimisms
    flattered = [
        "Regime shift",
        "Drift",
        "New customers",
        "Clustered survey",
        "New units’ future",
    ]
    for world in flattered:
        random, matching = (found for (name, _), found in optimism.items() if name == world)
        assert exceeds(random, 0.1)
        assert not exceeds(mc.Estimate(abs(matching.value), matching.se), 0.1)
        assert abs(matching.value) < random.value / 2
    assert agrees(optimism["Independent rows", "Random"], 0)
    for split in ("Random", "Time-blocked"):
        assert exceeds(optimism["Unforeseen shift", split], 0.5)
    assert exceeds(-0.5, optimism["Uniform survey", "Blocks"])
    assert exceeds(optimism["Uniform survey", "Random"], -0.2)


def test_what_is_said_of_the_stored_coverage(chapter):
    ours, promised, warned = chapter.ours, chapter.promised, chapter.warned
    assert ours.index.equals(chapter.usual.index)
    assert promised.min() >= 0.9
    assert warned[promised.index].idxmax() == "Series: 100, φ = 0.5, least squares"
    assert (warned[promised.index] >= 0.1).sum() <= 1
    assert list(chapter.silent) == [
        "Rows: 200, long tail of visits",
        "Series: 200, φ = 0.5, the very next row",
        "Change: a break after the data end",
        "Map: 5 unsampled squares of 25",
    ]
    assert (ours.covers_risk[chapter.silent] < 0.8).tolist() == [False, False, True, False]
    assert len(ours.filter(like="tuned", axis=0)) == 2
    assert ours.data_sets.agg(["min", "max"]).tolist() == [200, 1000]
