"""Each numeric question's answers, found again by another route than its formula.

Where the route is a covariance matrix, the error is written as weights on independent or
correlated terms, and its mean square is the quadratic form.
"""

import itertools

import numpy as np
import pandas as pd
import pytest
from scipy import integrate, linalg, optimize, stats
from sklearn.dummy import DummyRegressor
from sklearn.linear_model import LinearRegression
from sklearn.metrics import precision_score, r2_score, recall_score, roc_auc_score
from sklearn.model_selection import (
    GridSearchCV,
    KFold,
    LeaveOneOut,
    cross_val_predict,
    cross_val_score,
)
from sklearn.neighbors import KNeighborsClassifier

import foldwise as fw
from foldwise.theory import ScoreModel, least_squares_risk, optimism
from tools.course.quiz.questions import Numeric

TRUTHS = {}
SLOW = {"Three rows": 6, "Rows left to train on": 4, "Counting the fits": 2}


def truth(name):
    return lambda function: TRUTHS.setdefault(name, function)


def coins(shared_variance, noise_variance):
    return ScoreModel(
        shared=np.sqrt(shared_variance) * np.array([-1, 1]),
        noise=np.sqrt(noise_variance) * np.array([-1, 1]),
    )


def signs(terms):
    """Every outcome of some independent terms with mean 0 and variance 1, one to a line."""
    return np.array(list(itertools.product([-1.0, 1.0], repeat=terms))).T


def scores_with(mean, sd, size):
    return mean + sd * stats.zscore(np.arange(size), ddof=1)


@truth("Three rows")
def _(a, b, c):
    scoring = {"cv": LeaveOneOut(), "scoring": "neg_mean_squared_error"}
    return -cross_val_score(DummyRegressor(), np.zeros((3, 1)), [a, b, c], **scoring).mean()


@truth("The price of holding out")
def _(v, n, K):
    train, _ = next(KFold(K).split(range(n)))
    held_out, whole = (least_squares_risk(u, p=0, noise=v**0.5) for u in (len(train), n))
    return held_out - whole


@truth("Inside one cluster")
def _(sd, rho):
    within = optimize.brentq(lambda v: coins(sd**2 - v, v).correlation - rho, 0, sd**2)
    return coins(sd**2 - within, within).partition_se(1)


@truth("Easy and hard samples")
def _(p, high, low, v):
    centres = np.repeat([high, low], [p, 100 - p])[:, None]
    first, second = ((centres + v**0.5 * noise).ravel() for noise in signs(2))
    return np.cov(first, second, ddof=0)[0, 1]


@truth("What is left in the limit")
def _(single, average, R):
    def excess(data):
        return coins(data, single - data).sd_of_mean(R) ** 2 - average

    return optimize.brentq(excess, 0, single)


@truth("When to stop")
def _(spread, error):
    model = coins(1, spread**2)
    return next(R for R in itertools.count(1) if model.partition_se(R) <= error / 7)


@truth("Four fold scores")
def _(a, b, c, d):
    return stats.sem([a, b, c, d])


@truth("Putting back what is missing")
def _(K, variance, gamma):
    shared, *own = signs(K + 1)
    folds = gamma**0.5 * shared + variance**0.5 * np.array(own)
    assert folds.var(axis=0, ddof=1).mean() == pytest.approx(variance)
    assert np.cov(folds, ddof=0)[0, 1] == pytest.approx(gamma)
    return folds.mean(axis=0).std()


@truth("Two periods in one table")
def _(old, new, before, after):
    losses = np.repeat([before, after], [old, new])
    folds = KFold(5, shuffle=True, random_state=0).split(losses)
    return np.mean([losses[test].mean() for _, test in folds]) - after


@truth("Working back from the optimism")
def _(naive, share):
    return optimize.brentq(lambda proper: optimism(naive, proper) - share / 100, 0.1, 100)


@truth("Better than the mean?")
def _(old, new, noise):
    x, error = signs(2)
    return r2_score(new * x + noise**0.5 * error, old * x)


@truth("Noise that fades")
def _(start, end):
    return np.sqrt(integrate.quad(lambda t: np.interp(t, [0, 1], [start, end]) ** 2, 0, 1)[0])


@truth("How stale?")
def _(delta, window, gap, horizon):
    times = np.arange(400)
    walk = fw.WalkForward(1, horizon=horizon, gap=gap, window=window)
    ((train, test),) = walk.split(times, groups=times)
    slopes = delta * times
    return np.mean((slopes[test] - slopes[train].mean()) ** 2) - slopes[test].var()


@truth("A neighbour on each side")
def _(variance, phi, gap):
    series = variance * linalg.toeplitz(phi ** np.arange(2 * gap + 3))
    prediction = np.array([0.5, *[0] * gap, 0, *[0] * gap, 0.5])
    error = np.eye(len(series))[gap + 1] - prediction
    return variance + prediction @ series @ prediction - error @ series @ error


@truth("The lower bound for mixed custom")
def _(total, icc, known):
    intercept, noise = np.sqrt([[icc * total], [(1 - icc) * total]]) * signs(2)
    predictions = np.outer(np.arange(100) < known, intercept)
    return np.sqrt(np.mean((intercept + noise - predictions) ** 2))


@truth("Siblings and a stranger")
def _(k, own, between, noise):
    customer = np.repeat([0, 1], [1 + own, k - own])
    rows = between * np.equal.outer(customer, customer) + noise * np.eye(k + 1)
    error = np.array([1, *[-1 / k] * k])
    return error @ rows @ error


@truth("How much of its own intercept?")
def _(rows, customers, features):
    traits = np.random.default_rng(0).standard_normal((customers, features))
    traits = np.column_stack([np.ones(customers), traits])
    weights = traits @ np.linalg.pinv(np.repeat(traits, rows, axis=0))
    return 100 * weights.reshape(customers, customers, rows).sum(axis=2).diagonal().mean()


@truth("Ever larger group effects")
def _(u_random, u_grouped, c_random, c_grouped):
    rmse = np.sqrt([u_random + c_random * 1e12, u_grouped + c_grouped * 1e12])
    return 100 * optimism(*rmse)


@truth("What a few rows are worth")
def _(between, noise, j):
    rows = between + noise * np.eye(j + 1)
    return rows[0, 0] - 1 / np.linalg.inv(rows)[0, 0]


@truth("Someone else's average")
def _(K, mean, sd):
    return np.sqrt(np.mean(scores_with(mean, sd, K) ** 2))


@truth("Near and far")
def _(sd, near, c):
    here, apart, noise, other_noise = signs(4)
    correlation = np.repeat([c, 0], [near, 100 - near])[:, None]
    copied = correlation * here + np.sqrt(1 - correlation**2) * apart + sd * other_noise
    return np.mean((here + sd * noise - copied) ** 2)


@truth("A bound on the bias")
def _(held, near, far, slope):
    return slope * stats.wasserstein_distance([held], [near, far])


@truth("Rows left to train on")
def _(units, periods, horizon):
    panel = pd.DataFrame(itertools.product(range(units), range(periods)))
    train, _ = next(fw.PanelForward(1, horizon=horizon).split(panel, groups=panel))
    return len(train)


@truth("Carrying the last level forward")
def _(trend, step, noise, s):
    error, *steps = signs(s + 1)
    return np.mean((noise * error + sum(trend + step * move for move in steps)) ** 2)


@truth("Allowing for instability")
def _(n, sd, r):
    # Chapter 16's model: the part of a loss that is due to training counts twice.
    training = np.interp(r, [1 - 0.0513, 1], [sd**2, 0])
    return np.sqrt((sd**2 - training + 2 * training) / n)


@truth("Back to all the rows")
def _(K, inner, outer):
    curve = np.polyfit([1 / (K - 2), 1 / (K - 1)], [inner, outer], 1)
    return np.polyval(curve, 1 / K)


@truth("The smallest difference that can show")
def _(sd, K):
    differences = scores_with(0, sd, 100_000)
    return 1.96 * fw.intervals.corrected_t(differences, n_train=K - 1, n_test=1).se


@truth("A test on trial")
def _(tied, alarms, unequal, found):
    differ = np.repeat([0, 1], [tied, unequal])
    rejected = np.concatenate([np.arange(tied) < alarms, np.arange(unequal) < found])
    return 100 * (1 - recall_score(differ, rejected))


@truth("Counting the fits")
def _(candidates, inner, outer):
    fits = []

    class Counted(DummyRegressor):
        def fit(self, X, y):
            fits.append(len(y))
            return super().fit(X, y)

    search = GridSearchCV(Counted(), {"constant": list(range(candidates))}, cv=inner)
    cross_val_score(search, np.zeros((60, 1)), np.arange(60), cv=outer)
    return len(fits)


@truth("The selection bias of the winner")
def _(candidates, risk, swing):
    return (risk + swing * signs(candidates)).min(axis=0).mean()


@truth("How many rows is it worth?")
def _(rows, rate, se):
    sd = stats.bernoulli.std(rate)
    return optimize.brentq(lambda n: sd / np.sqrt(n) - se, 1, rows)


@truth("More patients, the same months")
def _(time, groups, times):
    months, *cohorts = signs(1 + times)
    return np.std(time * months + groups * np.mean(cohorts, axis=0))


@truth("A row with pull")
def _(residual, leverage):
    # A line through the origin, and two rows. The second row's target is zero.
    x = np.sqrt([[leverage], [1 - leverage]])
    fitted = LinearRegression(fit_intercept=False).fit(x, [1, 0]).predict(x)
    y = np.array([residual / (1 - fitted[0]), 0])
    held_out = LinearRegression(fit_intercept=False).fit(x[1:], y[1:]).predict(x[:1])
    return (y[0] - held_out[0]) ** 2


@truth("A memory for labels")
def _(classes, rows):
    pairs = itertools.product(range(classes), repeat=2)
    out_of_bag = np.mean([label != neighbour for label, neighbour in pairs])
    X, y = np.arange(rows)[:, None], np.arange(rows) % classes
    training = 1 - KNeighborsClassifier(1).fit(X, y).score(X, y)
    return np.average([training, out_of_bag], weights=[368, 632])


@truth("How many alarms are real?")
def _(sensitivity, specificity, prevalence):
    flagged = np.array([100 - specificity, sensitivity])
    shares = np.array([100 - prevalence, prevalence])
    weights = np.concatenate([shares * flagged, shares * (100 - flagged)])
    return 100 * precision_score([0, 1, 0, 1], [1, 1, 0, 0], sample_weight=weights)


@truth("Pairs across folds")
def _(K, rich):
    y = np.concatenate([np.arange(20) < 2 + (fold < rich) for fold in range(K)])
    return roc_auc_score(y, cross_val_predict(DummyRegressor(), y[:, None], y, cv=KFold(K)))


@truth("Questions in batches")
def _(passages, m, rho):
    passage = np.where(np.eye(m), 1, rho)
    return 1 / linalg.block_diag(*[passage] * passages).mean()


@truth("Taking out the leak")
def _(score, leaked):
    right, seen = np.arange(100) < score, np.arange(100) < leaked
    return 100 * right[~seen].mean()


@pytest.fixture(scope="module")
def numeric(quizzes):
    return [q for quiz in quizzes for q in quiz.questions if isinstance(q, Numeric)]


def test_every_numeric_question_has_a_truth(numeric):
    assert sorted(question.name for question in numeric) == sorted(TRUTHS)


@pytest.mark.parametrize("name", TRUTHS)
def test_the_answers_are_true_and_the_slips_are_not(name, numeric):
    (question,) = (question for question in numeric if question.name == name)
    step = -(-len(question.variants) // SLOW.get(name, 20))
    for variant in question.variants[::step]:
        true = TRUTHS[name](**variant.given)
        assert abs(float(variant.answer) - true) <= 0.51 * 10**-question.decimals, variant.given
        for slip in variant.slips:
            assert abs(float(slip.answer) - true) > question.tolerance, variant.given
