"""The compiled core of the fit: the exponent and the KS distance at each candidate x_min.

The discrete power law from x_min = q is p(x) = (x / q)^-α / Z, where Z = q^α ζ(α, q). Scaled
like this, the Hurwitz zeta function neither overflows nor underflows at any α or q. With
L = ln(x / q), the likelihood is greatest where the law's mean of L equals the sample's.

A sample is two float arrays: its distinct `values`, rising, and `at_least`, where `at_least[i]`
counts the observations of `values[i]` or more, and a last entry is 0.
"""

import math

from leadstats.runtime.arrays import Floats
from leadstats.runtime.jit import kernel

# B(2j) / (2j)!, for the Euler-Maclaurin formula. Used from x = 2α + 10, four leave under 1e-10.
BERNOULLI = (1 / 12, -1 / 720, 1 / 30240, -1 / 1209600)
NEGLIGIBLE = 1e-40


@kernel
def zeta_sums(alpha: float, start: float) -> tuple[float, float, float]:
    """The sums of w, w L and w L² over x = start, start + 1, ..., where w = (x / start)^-α."""
    total = first = second = log = steps = 0.0
    weight = 1.0
    while start + steps < 2 * alpha + 10:
        total += weight
        first += weight * log
        second += weight * log * log
        steps += 1
        log = math.log1p(steps / start)
        weight = math.exp(-alpha * log)
        if weight < NEGLIGIBLE:
            return total, first, second
    # The rest of the sum is weight * rest(α), and each power of L is a derivative by -α.
    step, pole = 1 / (start + steps), 1 / (alpha - 1)
    integral = (start + steps) * pole
    rest, slope, bend = integral + 0.5, -integral * pole, 2 * integral * pole * pole
    term, term_slope, term_bend, rising = alpha * step, step, 0.0, alpha
    for coefficient in BERNOULLI:
        rest += coefficient * term
        slope += coefficient * term_slope
        bend += coefficient * term_bend
        factor, factor_slope = (rising + 1) * (rising + 2), 2 * rising + 3
        term_bend = (term_bend * factor + 2 * term_slope * factor_slope + 2 * term) * step * step
        term_slope = (term_slope * factor + term * factor_slope) * step * step
        term *= factor * step * step
        rising += 2
    return (
        total + weight * rest,
        first + weight * (log * rest - slope),
        second + weight * (log * log * rest - 2 * log * slope + bend),
    )


@kernel
def exponent(mean_log: float, xmin: float) -> float:
    """The α whose mean of L is `mean_log`, by Newton's method on that mean's logarithm."""
    # The continuous approximation falls short of α, and the steps rise from there.
    alpha = 1 + 1 / (mean_log - math.log1p(-0.5 / xmin))
    for _ in range(100):
        total, first, second = zeta_sums(alpha, xmin)
        mean = first / total
        change = math.log(mean / mean_log) * mean / (second / total - mean * mean)
        alpha += change
        if abs(change) < 1e-6 * (alpha - 1):  # the error left is about the square of this
            break
    return alpha


@kernel
def distance(
    values: Floats, at_least: Floats, start: int, alpha: float, ceiling: float, hint: int
) -> tuple[float, int]:
    """The KS distance of the tail from `values[start]`, and the index where it is reached.

    Gives up, with a lower bound, on passing `ceiling`. The widest gap over all integers lies at
    an observed value or just after one. Both curves fall, so their heights at the two ends of a
    stretch bound the gap within it, and most stretches are leapt. The search looks at `hint`
    first, because a wide gap found early makes the leaps long.
    """
    xmin, last = values[start], len(values) - 1
    scale, share = 1 / zeta_sums(alpha, xmin)[0], 1 / at_least[start]
    widest, where = 0.0, start
    done, law_after_done = start - 1, 1.0
    leap = hint - done if hint >= start else 1
    while done < last:
        index = done + leap if done + leap < last else last
        mass = scale * math.exp(-alpha * math.log1p((values[index] - xmin) / xmin))
        law = mass * zeta_sums(alpha, values[index])[0]
        seen = at_least[index] * share
        for gap in (abs(seen - law), abs(at_least[index + 1] * share - law + mass)):
            if gap > widest:
                widest, where = gap, index
        if widest > ceiling:
            break
        bounded = at_least[done + 1] * share - law <= widest and law_after_done - seen <= widest
        if bounded or index == done + 1:
            done, law_after_done = index, law - mass
            leap += leap // 2 + 1
        else:
            leap = (index - done) // 2
    return widest, where


@kernel
def scan(
    values: Floats, at_least: Floats, bands: Floats, xmins: Floats, alphas: Floats, ks: Floats
) -> int:
    """Try each of the first `len(bands)` values as x_min, and keep the best fit of each band.

    Neighbours with equal `bands` compete. The winners go to the front of the last three arrays,
    and their number is returned.
    """
    log_sum = 0.0
    for index in range(len(values) - 2, -1, -1):
        rise = (values[index + 1] - values[index]) / values[index]
        log_sum += at_least[index + 1] * math.log1p(rise)
        if index < len(bands):
            alphas[index] = exponent(log_sum / at_least[index], values[index])
    winner, hint = -1, len(values) // 2
    for index in range(len(bands)):
        if index == 0 or bands[index] != bands[index - 1]:
            winner += 1
            ks[winner] = math.inf
        found, hint = distance(values, at_least, index, alphas[index], ks[winner], hint)
        if found < ks[winner]:
            xmins[winner], alphas[winner], ks[winner] = values[index], alphas[index], found
    return winner + 1
