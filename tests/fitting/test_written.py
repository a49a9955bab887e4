"""`fit_likelihood` on awkward functions: the right answer, or a refusal that names the cause."""

import math

import numpy as np
import pytest
from scipy import optimize, special, stats

import mle_helpers as mle

from .laws import assert_same_fit, values

RNG = np.random.default_rng(3)
Z, G = RNG.normal(size=25), RNG.gamma(2, size=25)
POSITIVE, UNIT = (0, None), (0, 1)
UNITS = [(1, 0), (1e-9, 0), (1e9, 0), (0.1, 1e7), (10, 2000)]  # scale and offset


def naive_logistic(y, eta):
    p = 1 / (1 + np.exp(-eta))
    return (y * np.log(p) + (1 - y) * np.log(1 - p)).sum()


def looped_logistic(y, eta):
    chances = (1 / (1 + math.exp(-e)) for e in eta)
    return sum(k * math.log(p) + (1 - k) * math.log(1 - p) for k, p in zip(y, chances, strict=True))


LOGISTIC = {
    "naive": naive_logistic,
    "looped": looped_logistic,
    "xlogy": lambda y, eta: special.xlogy(1, special.expit((2 * y - 1) * eta)).sum(),
    "softplus": lambda y, eta: (y * eta - np.log(1 + np.exp(eta))).sum(),
}


def fit_line(loglik, x):
    return mle.fit_likelihood(lambda a, b: loglik(a + b * x), {"a": 0, "b": 0})


@pytest.mark.parametrize("bounded", [True, False])
@pytest.mark.parametrize(("scale", "offset"), UNITS)
@pytest.mark.parametrize("model", ["normal", "weibull"])
def test_any_units_from_a_start_at_one(model, scale, offset, bounded):
    x = offset + scale * G
    functions = {
        "normal": lambda mu, sigma2: -(np.log(sigma2) + (x - mu) ** 2 / sigma2).sum() / 2,
        "weibull": lambda shape, scale: (
            np.log(shape / scale) + (shape - 1) * np.log(x / scale) - (x / scale) ** shape
        ).sum(),
    }
    built_in = mle.fit(model, x)
    bounds = built_in.likelihood.bounds if bounded else None
    fit = mle.fit_likelihood(functions[model], dict.fromkeys(built_in.estimates, 1), bounds)
    assert_same_fit(fit, built_in)
    for name, error in built_in.standard_errors.items():
        ends = built_in.interval(name, method="profile")
        assert fit.interval(name) == pytest.approx(ends, rel=0, abs=1e-3 * error)


@pytest.mark.parametrize(("scale", "offset"), UNITS)
@pytest.mark.parametrize("kind", ["logistic", "poisson", "censored"])
def test_raw_covariate_against_the_score_equations(kind, scale, offset):
    rng, x = np.random.default_rng(1), offset + scale * Z
    design, exposure = np.column_stack([np.ones(25), (x - offset) / scale]), 1
    if kind == "logistic":
        y, mean = rng.binomial(1, special.expit(Z)), special.expit
        fit = fit_line(lambda eta: naive_logistic(y, eta), x)
    else:
        y, mean = rng.poisson(np.exp(1 + Z / 2)), np.exp
        if kind == "censored":
            lifetimes = rng.exponential(1000 * np.exp(-Z))
            y, exposure = 1 * (lifetimes < 1500), np.minimum(lifetimes, 1500)
        fit = fit_line(lambda eta: (y * eta - exposure * np.exp(eta)).sum(), x)
    start = [-np.log(np.mean(exposure)), 0]
    beta = optimize.fsolve(lambda b: design.T @ (y - exposure * mean(design @ b)), start)
    means = exposure * mean(design @ beta)
    weights = means * (1 - means) if kind == "logistic" else means
    raw = np.array([[1, -offset / scale], [0, 1 / scale]])
    errors = np.sqrt(np.diag(raw @ np.linalg.inv(design.T * weights @ design) @ raw.T))
    assert abs((values(fit.estimates) - raw @ beta) / errors).max() < 1e-4
    np.testing.assert_allclose(values(fit.standard_errors), errors, rtol=1e-3)


def test_censored_weibull_is_scipys():
    trial = mle.load_dataset("remission")
    weeks, seen = trial["weeks"], trial["relapsed"] == 1

    def loglik(shape, scale):
        hazards = shape / scale * (weeks / scale) ** (shape - 1)
        return np.log(hazards[seen]).sum() - ((weeks / scale) ** shape).sum()

    shape, _, scale = stats.weibull_min.fit(stats.CensoredData.right_censored(weeks, ~seen), floc=0)
    fit = mle.fit_likelihood(loglik, {"shape": 1, "scale": 1})
    assert values(fit.estimates) == pytest.approx([shape, scale], rel=1e-4)


@pytest.mark.parametrize("outside", [np.nan, -np.inf, -1e30])
@pytest.mark.parametrize("start", [1e-12, 1, 1e6])
def test_undefined_regions_and_poor_starts(outside, start):
    x = 1e6 * G
    fit = mle.fit_likelihood(
        lambda lam: 25 * np.log(lam) - lam * x.sum() if lam > 0 else outside, {"lam": start}
    )
    assert_same_fit(fit, mle.fit("exponential", x))


@pytest.mark.parametrize("sigma2", [0, 1])
def test_a_start_at_which_the_data_are_impossible(sigma2):
    x = 1000 + Z
    fit = mle.fit_likelihood(
        lambda mu, sigma2: np.log(np.exp(-((x - mu) ** 2) / sigma2 / 2) / np.sqrt(sigma2)).sum(),
        {"mu": 0, "sigma2": sigma2},
    )
    assert_same_fit(fit, mle.fit("normal", x))


def test_a_profile_does_not_stray_past_an_undeclared_zero():
    def loglik(shape, rate):  # finite, and nonsense, for a negative shape
        return (shape * np.log(rate * x) - special.gammaln(shape) - rate * x).sum()

    x = 1e-9 * G
    fit = mle.fit_likelihood(loglik, {"shape": 1, "rate": 1})
    assert fit.interval("shape") == pytest.approx(mle.fit("gamma", x).interval("shape"))


@pytest.mark.parametrize("start", [-14, 0, 1000])
def test_lower_peaks_are_passed_and_reported(start):
    x = np.array([-14.2, -8.6, -3.1, 0.4, 9.7, 10.0, 10.4])
    fit = mle.fit_likelihood(lambda mu: -np.log1p((x - mu) ** 2).sum(), {"mu": start})
    assert_same_fit(fit, mle.fit("cauchy", x))
    assert "more than one peak" in fit.notes[0]


@pytest.mark.parametrize("bounds", [{"p": UNIT}, None])
@pytest.mark.parametrize("log", [np.log, math.log])
def test_boundary(log, bounds):
    fit = mle.fit_likelihood(lambda p: 10 * log(p) + 0 * log(1 - p), {"p": 0.5}, bounds)
    assert fit.on_boundary and math.isnan(fit.standard_errors["p"])
    assert fit.estimates["p"] == pytest.approx(1)
    assert fit.interval() == pytest.approx((math.exp(-stats.chi2.isf(0.05, 1) / 20), 1))


def test_an_estimate_very_near_a_bound_is_regular():
    fit = mle.fit_likelihood(lambda p: 3 * np.log(p) + 1e9 * np.log1p(-p), {"p": 0.5}, {"p": UNIT})
    found = [fit.estimates["p"], fit.standard_errors["p"]]
    np.testing.assert_allclose(found, [3e-9, math.sqrt(3) * 1e-9], rtol=1e-4)


@pytest.mark.parametrize("outside", [-np.inf, -1e10])
@pytest.mark.parametrize("start", [1, 100])
def test_a_jump_gets_the_exact_interval(outside, start):
    fit = mle.fit_likelihood(lambda t: -25 * np.log(t) if t >= G.max() else outside, {"t": start})
    assert not fit.regular and "jumps" in fit.notes[0]
    assert fit.interval() == pytest.approx(mle.fit("uniform", G).interval())


@pytest.mark.parametrize("outside", [-np.inf, -1e300])
@pytest.mark.parametrize("n", [1, 25, 10**6])
@pytest.mark.parametrize("edge", [3e-9, 7.3, -2e9])
def test_a_jump_is_found_to_the_last_digit_in_few_calls(outside, n, edge):
    calls = []

    def loglik(t):
        calls.append(t)
        return -n * np.log(t / edge) if t / edge > 0 and abs(t) >= abs(edge) else outside

    fit = mle.fit_likelihood(loglik, {"t": 1.2 * edge})
    assert fit.estimates["t"] == edge and len(calls) < 150
    assert max(fit.interval(), key=abs) == pytest.approx(edge * 20 ** (1 / n), rel=1e-8)


def test_a_smooth_peak_just_before_a_cliff_is_not_mistaken_for_its_edge():
    fit = mle.fit_likelihood(lambda t: -50 * (t - 1.5) ** 2 if t > 1.45 else -np.inf, {"t": 9})
    assert fit.regular
    assert [fit.estimates["t"], fit.standard_errors["t"]] == pytest.approx([1.5, 0.1])


def test_a_spike_at_a_cliff_is_no_maximum():
    with pytest.raises(mle.NoMaximumError):
        mle.fit_likelihood(lambda t: -np.log(t - 2) if t >= 2 else -np.inf, {"t": 9})


@pytest.mark.parametrize(("scale", "offset"), UNITS[:4])
def test_a_corner(scale, offset):
    x = offset + scale * G
    fit = mle.fit_likelihood(
        lambda m, b: -25 * np.log(b) - abs(x - m).sum() / b, {"m": 0, "b": 1}, {"b": POSITIVE}
    )
    expected = [np.median(x), abs(x - np.median(x)).mean()]
    assert values(fit.estimates) == pytest.approx(expected, rel=0, abs=1e-5 * scale)
    assert not fit.regular and "corner" in fit.notes[0]


def test_a_level_top_is_reported():
    fit = mle.fit_likelihood(lambda m: -abs(np.array([0, 1, 2, 5]) - m).sum(), {"m": 9})
    assert 1 <= fit.estimates["m"] <= 2 and "may not be unique" in fit.notes[-1]


@pytest.mark.parametrize(("scale", "offset"), UNITS)
@pytest.mark.parametrize("last_zero", [4.9, 5], ids=["complete", "quasi"])
@pytest.mark.parametrize("form", LOGISTIC)
def test_separation_is_refused(form, last_zero, scale, offset):
    x, y = offset + scale * np.array([1, 2, 3, 4, last_zero, 5, 6, 7, 8, 19]), np.arange(10) // 5
    with pytest.raises(mle.NoMaximumError, match="separation"):
        fit_line(lambda eta: LOGISTIC[form](y, eta), x)


@pytest.mark.parametrize("scale", [1e-9, 1, 1e9])
@pytest.mark.parametrize("kind", ["multiple", "dummies"])
def test_collinear_predictors_are_named(kind, scale):
    y = np.random.default_rng(0).poisson(np.exp(1 + Z / 2))
    x, w = scale * np.array([Z, 2 * Z] if kind == "multiple" else [Z > 0, Z <= 0])

    def loglik(a, b, c):
        eta = a + b * x + c * w
        return (y * eta - np.exp(eta)).sum()

    with pytest.raises(mle.NoMaximumError, match="b and c.*collinear"):
        mle.fit_likelihood(loglik, dict.fromkeys("abc", 0))


def test_near_separation_is_fitted():
    x, y = np.array([1, 2, 3, 4, 5.01, 5, 6, 7, 8, 9]), np.arange(10) // 5
    fit = fit_line(lambda eta: special.log_expit((2 * y - 1) * eta).sum(), x)
    residuals = y - special.expit(fit.estimates["a"] + fit.estimates["b"] * x)
    assert fit.regular and [residuals.sum(), residuals @ x] == pytest.approx([0, 0], abs=1e-5)


def test_an_interval_that_rounding_cuts_short_is_refused():
    x, y = np.array([1, 2, 3, 4, 5.5, 5, 6, 7, 8, 20]), np.arange(10) // 5
    fit = fit_line(lambda eta: naive_logistic(y, eta), x)
    assert fit.regular and "cut short" in repr(fit)
    with pytest.raises(ValueError, match="cut short"):
        fit.interval("b")


def negative_binomial(size):
    return stats.nbinom.logpmf([3, 4, 4, 5], size, size / (size + 4)).sum()


@pytest.mark.parametrize(
    ("loglik", "start", "bounds", "message"),
    [
        (lambda a, b: -((Z - a) ** 2).sum(), {"a": 0, "b": 1}, None, "does not depend on b"),
        (lambda a, b: -(a**2), {"a": 1, "b": 0.5}, {"b": UNIT}, "does not depend on b"),
        (lambda a, b: -((Z - a - b) ** 2).sum(), {"a": 0, "b": 1}, None, "ridge in a and b"),
        (lambda a, b: (np.log(a * b) - a * b * G).sum(), {"a": 1, "b": 1}, None, "ridge"),
        (lambda a: ((Z - a) ** 2).sum(), {"a": 0}, None, "not its negative"),
        (
            lambda m, s: -np.log(s) - (2 - m) ** 2 / s,
            {"m": 0, "s": 1},
            {"s": POSITIVE},
            "unbounded",
        ),
        (lambda a: stats.gamma.logpdf([0, 1, 2], a).sum(), {"a": 1}, {"a": POSITIVE}, r"\+inf"),
        (lambda mean: -50 / mean, {"mean": 1}, {"mean": POSITIVE}, "mean grows without limit"),
        (negative_binomial, {"size": 1}, {"size": POSITIVE}, "grow"),
    ],
)
def test_no_maximum(loglik, start, bounds, message):
    with pytest.raises(mle.NoMaximumError, match=message):
        mle.fit_likelihood(loglik, start, bounds)


@pytest.mark.parametrize(
    ("loglik", "start", "bounds", "message"),
    [
        (lambda a: -((Z - a) ** 2), {"a": 0}, None, r"array of shape \(25,\)"),
        (lambda a: None, {"a": 0}, None, "return statement"),
        (lambda a: np.nan, {"a": 0}, None, "nan at the start"),
        (lambda b: -b, {"a": 0}, None, "do not match its arguments"),
        (lambda n: stats.binom.logpmf(3, n, 0.1), {"n": 10}, None, "only at whole values of n"),
        (-3.2, {"a": 0}, None, "without calling it"),
        (abs, [0], None, "start must be a dict"),
        (abs, {"a": np.nan}, None, "one finite number"),
        (abs, {"a": 2}, {"a": UNIT}, "outside its bounds"),
        (abs, {"a": 0}, {"a": (1, 0)}, "low below high"),
        (abs, {"a": 0}, {"b": UNIT}, "names in start"),
        (abs, {f"a{i}": 0 for i in range(31)}, None, "the limit is 30"),
    ],
)
def test_bad_input(loglik, start, bounds, message):
    with pytest.raises(ValueError, match=message):
        mle.fit_likelihood(loglik, start, bounds)


def test_a_mistake_in_the_function_keeps_its_own_error():
    with pytest.raises(IndexError):
        mle.fit_likelihood(lambda a: Z[99] * a, {"a": 0})


def test_bootstrap_needs_a_way_to_simulate():
    def loglik(mu):
        return -((Z - mu) ** 2).sum() / 2

    with pytest.raises(ValueError, match="simulate_and_refit"):
        mle.fit_likelihood(loglik, {"mu": 0}).bootstrap()
    fit = mle.fit_likelihood(
        loglik, {"mu": 0}, simulate_and_refit=lambda rng, mu: {"mu": rng.normal(mu, 1, 25).mean()}
    )
    expected = stats.norm.interval(0.95, Z.mean(), 0.2)
    assert fit.interval(method="bootstrap") == pytest.approx(expected, abs=0.04)
