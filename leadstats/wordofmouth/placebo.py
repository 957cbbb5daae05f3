"""The placebo: what the gap between recommended and other ratings would be with no influence.

Shuffling the times among an item's ratings keeps who rated what and how, and so item quality and
shared taste, and destroys only the order. The raise is the real gap less the shuffles' mean gap.
Who could have recommended an item to whom does not depend on the order, so the shuffles reuse the
pairs of one join, and `LANES` of them go through those pairs together as one vector.
"""

from dataclasses import dataclass, replace
from typing import Literal

import numpy as np

from leadstats.network.ratings import Ratings
from leadstats.runtime.arrays import Floats, Ints
from leadstats.runtime.jit import kernel
from leadstats.runtime.splitmix import STEP, scramble
from leadstats.wordofmouth.join import Pairs, Voices

Verdict = Literal["raises", "lowers", "no evidence"]

COLUMNS = 4  # of `adjustment.measures`
LANES = 40
LEVEL = 0.05
RESAMPLES = 2_000
BUNDLES = 1_000  # items are resampled in this many random bundles, if there are more
# Drift is removed by tenths, and alike for all items, so a trace of it is left. Enough ratings make
# any trace significant, so the interval is widened by about twice what generated worlds leave.
TRACE = 0.002
TRACE_OF_DRIFT = 0.2  # the most is left where popular items, near the top of the scale, drift less
ROUNDING = 1e-12
_NEVER = np.iinfo(np.int32).max


@dataclass(frozen=True, eq=False)
class Sums:
    """Totals of `adjustment.measures`, whose columns are the last axis."""

    rated: Floats  # for each item: all its ratings
    recommended: Floats  # for each item: the recommended ones
    expected: Floats  # for each item: the recommended ones, averaged over the shuffles
    shuffled: Floats  # for each shuffle: the recommended ones of all items


@dataclass(frozen=True, eq=False)
class Raise:
    """How much a leader's recommendation raises a rating, in the rater's standard deviations."""

    verdict: Verdict = "no evidence"
    mean: float | None = None  # the gap between like ratings, without drift, less the placebo's
    ci: tuple[float, float] | None = None  # 95%, and room for traces of drift
    p_value: float | None = None  # two-sided, among the shuffles
    gap: float | None = None  # recommended less other ratings: the paper's comparison
    with_drift: float | None = None  # that gap less the placebo's
    without_drift: float | None = None  # the same once drift is removed
    placebo: Floats | None = None  # what `mean` is in each shuffle
    reason: str | None = None  # why there is no estimate
    masked: bool = False  # `without_drift` is beyond chance, and like for like takes that away


def shuffle(
    ratings: Ratings, voices: Voices, pairs: Pairs, values: Floats, shuffles: int, seed: int
) -> tuple[Floats, Floats]:
    """Total the `values` of the recommended ratings in each shuffle: by item, and by shuffle.

    A user's recommendation moves with that user's rating, and stays put if there is none.
    """
    by_item = np.zeros((len(ratings.popularity), COLUMNS))
    by_shuffle = np.zeros((shuffles // LANES, COLUMNS, LANES))
    later = ratings.places()[1]
    _shuffle(
        *(ratings.starts, ratings.time, later, voices.told, pairs.starts, pairs.voice),
        *(values, seed, by_item, by_shuffle),
    )
    return by_item / shuffles, by_shuffle.transpose(0, 2, 1).reshape(shuffles, COLUMNS)


def estimate(sums: Sums, rng: np.random.Generator) -> Raise:
    rated, recommended = sums.rated.sum(axis=0), sums.recommended.sum(axis=0)
    if not 0 < recommended[0] < rated[0]:
        which = "No" if recommended[0] == 0 else "Every"
        return Raise(reason=f"{which} rating follows a leader's recommendation of the same item.")
    gaps, placebo = _gap(rated, recommended), _gap(rated, sums.shuffled)
    centre = _gap(rated, sums.expected.sum(axis=0))
    resampled = _resample(sums, rng)
    if not np.isfinite(np.append(resampled, placebo)).all() or np.ptp(placebo[:, -1]) < ROUNDING:
        return Raise(
            gap=float(gaps[0]),
            reason=f"Too few items have recommended ratings ({recommended[0]:,.0f} in all).",
        )
    with_drift, without_drift, mean = map(float, gaps - centre)
    null = placebo[:, -1] - centre[-1]
    p_value = (1 + int(np.sum(np.abs(null) >= abs(mean) - ROUNDING))) / (1 + len(null))
    room = TRACE + TRACE_OF_DRIFT * abs(with_drift - without_drift)
    # Resampling misses some of the order's luck where items are few, or followers copy leaders.
    luck = float(np.quantile(np.abs(null), 1 - LEVEL, method="higher"))
    low, high = np.quantile(resampled, [LEVEL / 2, 1 - LEVEL / 2]).tolist()
    low, high = min(low, mean - luck) - room, max(high, mean + luck) + room
    found = Raise(
        "no evidence", mean, (low, high), p_value, float(gaps[0]), with_drift, without_drift, null
    )
    if p_value <= LEVEL and not low <= 0 <= high:
        return replace(found, verdict="raises" if mean > 0 else "lowers")
    luckiest = np.abs(placebo[:, 1] - centre[1]).max()
    return replace(found, masked=bool(abs(without_drift) > max(luckiest, -low, high)))


def _gap(rated: Floats, recommended: Floats) -> Floats:
    others = rated - recommended
    with np.errstate(invalid="ignore", divide="ignore"):
        return recommended[..., 1:] / recommended[..., :1] - others[..., 1:] / others[..., :1]


def _resample(sums: Sums, rng: np.random.Generator) -> Floats:
    present = np.flatnonzero(sums.rated[:, 0])
    count = min(len(present), BUNDLES)
    bundle = rng.permutation(len(present)) % count
    weights = rng.multinomial(count, np.full(count, 1 / count), RESAMPLES)
    rated, recommended, expected = (
        weights @ np.stack([np.bincount(bundle, column) for column in table[present].T], axis=1)
        for table in (sums.rated, sums.recommended, sums.expected)
    )
    return (_gap(rated, recommended) - _gap(rated, expected))[:, -1]


@kernel
def _below(counter: np.uint64, bound: int) -> int:
    """A random integer below `bound`, from a counter."""
    bits = scramble(counter * STEP)
    return np.int64(((bits >> np.uint64(32)) * np.uint64(bound)) >> np.uint64(32))  # type: ignore[return-value]


@kernel
def _place(time: Floats, begin: int, end: int, moment: float) -> int:
    """The last row of an item that is not after `moment`."""
    while begin < end:
        middle = (begin + end) // 2
        begin, end = (middle + 1, end) if time[middle] <= moment else (begin, middle)
    return begin - 1


@kernel
def _deal(pool: Ints, hands: Ints, counter: np.uint64) -> np.uint64:
    """Fill each lane of `hands` with a fresh draw from `pool`, without replacement."""
    for lane in range(LANES):
        for at in range(len(hands)):
            counter += np.uint64(1)
            other = np.uint64(at + _below(counter, len(pool) - at))
            drawn = pool[other]
            pool[other] = pool[at]
            pool[at] = hands[at, lane] = drawn
    return counter


@kernel
def _shuffle(
    items: Ints,
    time: Floats,
    later: Ints,
    told: Floats,
    starts: Ints,
    voice: Ints,
    values: Floats,
    seed: int,
    by_item: Floats,
    by_shuffle: Floats,
) -> None:
    lanes = by_shuffle.shape[2]  # given the constant, the compiler unrolls and does not vectorise
    # A time is held as the last row of its item that is not after it, so ties stay ties.
    # Only the times of those in some pair matter. Each gets a slot in `rated` and `said`.
    speaks = np.zeros(len(told), np.bool_)
    for one in voice:
        speaks[one] = told[one] < np.inf
    slot, rows = np.empty(len(time), np.uint32), np.empty(len(time), np.int64)
    pool, earliest = np.empty(len(time), np.int32), np.empty(LANES, np.int32)
    rated, said = np.empty((len(time), LANES), np.int32), np.empty((len(time), LANES), np.int32)
    sums = np.empty((COLUMNS, LANES))
    counter = np.uint64(seed)
    for item in range(len(items) - 1):
        begin, end, slots = items[item], items[item + 1], 0
        for row in range(begin, end):
            pool[row] = end - 1 - later[row]
            slot[row], rows[slots] = slots, row
            slots += speaks[row] | (starts[row] < starts[row + 1])
        for batch in range(len(by_shuffle) if slots else 0):
            counter = _deal(pool[begin:end], rated[:slots], counter)
            for at in range(slots):
                lag = told[rows[at]] - time[rows[at]]
                if lag == 0:
                    for lane in range(lanes):
                        said[at, lane] = rated[at, lane]
                elif speaks[rows[at]]:
                    for lane in range(lanes):
                        said[at, lane] = _place(time, begin, end, time[rated[at, lane]] + lag)
            sums[:] = 0
            for at in range(slots):
                row = rows[at]
                if starts[row] == starts[row + 1]:
                    continue
                earliest[:] = _NEVER
                for pair in range(starts[row], starts[row + 1]):
                    one = voice[pair]
                    if one >= len(time):
                        fixed = np.int32(_place(time, begin, end, told[one]))
                        for lane in range(lanes):
                            earliest[lane] = min(earliest[lane], fixed)
                    elif speaks[one]:
                        theirs = slot[one]
                        for lane in range(lanes):
                            earliest[lane] = min(earliest[lane], said[theirs, lane])
                for column in range(COLUMNS):
                    value = values[row, column]
                    for lane in range(lanes):
                        sums[column, lane] += value if earliest[lane] < rated[at, lane] else 0.0
            for column in range(COLUMNS):
                for lane in range(lanes):
                    by_item[item, column] += sums[column, lane]
                    by_shuffle[batch, column, lane] += sums[column, lane]
