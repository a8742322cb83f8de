"""Reading a lecturer's file, mistakes and all, and drawing variants from it."""

import pytest

from tools.course.quiz import QuizError, source
from tools.course.quiz.arithmetic import evaluate, rounded, shown
from tools.course.quiz.questions import Numeric
from tools.course.quiz.variants import for_paper, for_platforms, for_site

FIRST, SECOND = "question 1 (More repetitions): ", "question 2 (Training rows): "


def test_the_documented_example_gives_the_variants_that_it_should(load, example):
    variants = load(example).questions[1].variants
    sizes = [(variant.given["n"], variant.given["K"]) for variant in variants]
    assert len(sizes) == 8
    assert (150, 4) not in sizes
    first = variants[0]
    assert first.text == "With 100 rows and 4 folds, how many train each model?"
    assert first.working == "A fold has 25 rows, which leaves 75."
    assert (first.answer, first.slips[0].answer) == (75, 25)


def test_a_variant_is_dropped_if_its_slip_is_right(load, example):
    variants = load(example.replace("[4, 5, 10]", "[2, 5]")).questions[1].variants
    assert {variant.given["K"] for variant in variants} == {5}


def test_keys_take_any_letter_case_and_the_numbers_keep_their_names_and_types(load, example):
    shouted = example.replace("given.", "Given.").replace("decimals", "DECIMALS")
    assert load(shouted) == load(example)
    # The order in which variants are drawn comes from this text.
    assert str(load(shouted).questions[1].variants[0].given) == "{'n': 100, 'K': 4}"


def test_a_large_number_may_be_raised_to_a_power():
    assert evaluate("n ** 0.5", {"n": 25_000_000}) == 5000


def test_a_file_from_windows_is_read(load, example):
    assert load("\ufeff" + example.replace("\n", "\r\n")) == load(example)


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("title =", "titel =", "titel is not known here. Did you mean title?"),
        ("decimals = 0", "decimals = ", "question 2: this is not TOML. Invalid value (at line"),
        ('name = "More repetitions"', "", "question 1: name is missing."),
        ('"Training rows"', '"More repetitions"', "question 2 (More repetitions): an earlier"),
        ("[question.right]", "[[question.wrong]]", FIRST + "right is missing."),
        (
            "[question.right]",
            "[[question.right]]",
            FIRST + "right must be a table, and not a list of tables",
        ),
        (
            "[[question.wrong]]",
            "[question.wrong]",
            FIRST + "wrong must be a list, and not a table",
        ),
        (
            "Cross-validation never sees that model.",
            " ",
            FIRST + "wrong 1: feedback is empty",
        ),
        (
            "The risk of the final model.",
            "The mean over partitions, $m(D)$.",
            FIRST + "two choices",
        ),
        ("$m(D)$", "$m(D)", FIRST + "right: choice: a $ has no partner."),
        ("$m(D)$", r"$\nonesuch$", FIRST + r"right: choice: the mathematics $\nonesuch$"),
        (
            "'''The data stay the same throughout.'''",
            r'"$\beta$"',
            FIRST + "right: feedback: this has a control",
        ),
        ("decimals = 0", "", SECOND + "decimals is missing."),
        (
            "decimals = 0",
            "decimals = true",
            SECOND + "decimals must be a whole number, and not true",
        ),
        ("decimals = 0", "decimals = 5", SECOND + "decimals must be at most 4, and not 5."),
        (
            "decimals = 0",
            "decimals = 0\ntolerance = -1",
            SECOND + "tolerance must be at least 0, and not -1.",
        ),
        (
            "decimals = 0",
            "decimals = 0\ntolerance = nan",
            SECOND + "tolerance must be a number",
        ),
        ("[4, 5, 10]", "5", SECOND + "given: K must be a list, and not 5."),
        ("[4, 5, 10]", str(list(range(4000))), SECOND + "given has more than 10,000"),
        ("[4, 5, 10]", "[0]", SECOND + "'n % K == 0' fails when n = 100, K = 0"),
        ("[4, 5, 10]", "[7]", SECOND + "no combination of given meets require."),
        ("[4, 5, 10]", "[2]", SECOND + "in every variant, a slip is too near"),
        ("let.fold", "let.n", SECOND + "n cannot name a number here."),
        ("let.fold", "let.lambda", SECOND + "lambda cannot name a number here."),
        ('"n / K"', "5", SECOND + "let: fold must be text in quotes, and not 5."),
        ("n - fold", "n - flod", SECOND + "'n - flod' uses flod, which is none of n, K, fold,"),
        ("n - fold", "sin(n)", SECOND + "'sin(n)' calls sin, which is none of abs,"),
        ("n % K == 0", "n = 100", SECOND + "'n = 100' cannot be read as a formula."),
        ('"Training rows"', "\u201cRows\u201d", "question 2: this is not TOML."),
        ("[4, 5, 10]", "[4, true]", SECOND + "given: K 2 must be a number"),
        ("[4, 5, 10]", "[]", SECOND + "given: K is empty."),
        ("n - fold", "n -", SECOND + "'n -' cannot be read as a formula."),
        ("n - fold", "n^2", SECOND + "'n^2' has a ^. Write a power with **."),
        ("n - fold", "n.real", SECOND + "'n.real' is more than arithmetic."),
        ("n - fold", "(-n) ** 0.5", SECOND + "'(-n) ** 0.5' fails when n = 100"),
        ("n - fold", "n ** 20", SECOND + "'n ** 20' fails when n = 100"),
        ("n - fold", "n / 7", SECOND + "the exact answer 14.2857 would be marked wrong"),
        ("<<K>>", "<<K", SECOND + "a << has no >> after it."),
        ("<<K>>", "<<answer>>", SECOND + "'answer' uses answer, which is none of"),
        ('answer = "fold"', "", SECOND + "slip 1: answer is missing."),
    ],
    ids=lambda value: value[:25],
)
def test_a_mistake_is_named_with_its_file_and_question(load, example, old, new, message):
    assert old in example
    with pytest.raises(QuizError) as caught:
        load(example.replace(old, new))
    assert str(caught.value).startswith(f"quizzes/01-topic.toml: {message}")


@pytest.mark.parametrize(
    ("names", "message"),
    [
        (["notes"], "notes.toml: the name must begin"),
        (["01-a", "1-b"], "01-a.toml has the same"),
    ],
)
def test_each_file_needs_a_number_of_its_own(tmp_path, names, message):
    for name in names:
        (tmp_path / f"{name}.toml").touch()
    with pytest.raises(QuizError, match=message):
        source.available(tmp_path)


def test_numbers_are_rounded_and_shown_as_by_hand():
    values = [2.675, 0.125, -0.125, -0.001]
    assert [str(rounded(value, 2)) for value in values] == ["2.68", "0.13", "-0.13", "0.00"]
    values = [0.1 + 0.2, 1200.0, -2 / 3, 12345.6789012, 1e-5, 0.0]
    expected = ["0.3", "1200", "−0.6667", "12345.7", "0.00001", "0"]
    assert list(map(shown, values)) == expected


def test_a_seed_fixes_the_draw_and_another_changes_it(quizzes):
    quiz = quizzes[0]
    assert for_platforms(quiz, 1, 5) == for_platforms(quiz, 1, 5) != for_platforms(quiz, 2, 5)


def test_an_export_has_different_answers_and_none_of_the_sites_variants(quizzes):
    for quiz in quizzes:
        drawn = [
            for_site(quiz),
            for_platforms(quiz, 1, 10),
            *(for_paper(quiz, 1, v) for v in (0, 1)),
        ]
        for site, export, a, b in zip(*(each.questions for each in drawn), strict=True):
            if isinstance(site, Numeric):
                assert len({variant.text for variant in site.variants + export.variants}) == 15
                assert len({variant.answer for variant in site.variants}) == 5
                assert a.variants[0].answer != b.variants[0].answer


@pytest.mark.parametrize(
    ("entries", "tolerance", "instruction"),
    [
        ("decimals = 0", "0", "Answer to the nearest whole number."),
        ("decimals = 1\npercent = true", "0.1", "Answer in per cent, to 1 decimal place."),
        ("decimals = 3", "0.001", "Answer to 3 decimal places."),
        ("decimals = 0\ntolerance = 1", "1", "Answer to the nearest whole number."),
        ("decimals = 2\ntolerance = 0.5", "0.5", "Answer to 2 decimal places."),
    ],
)
def test_the_precision_is_stated_and_allowed_for(
    load, example, entries, tolerance, instruction
):
    question = load(example.replace("decimals = 0", entries)).questions[1]
    assert (str(question.tolerance), question.instruction) == (tolerance, instruction)
