"""SplitMix64 (Steele et al. 2014), for kernels: a random number from a counter, with no state.

Kernels in other files inline these, so after any edit here, clear numba's cache.
"""

import numpy as np

from leadstats.runtime.jit import inlined

STEP = np.uint64(0x9E3779B97F4A7C15)  # between one counter and the next


@inlined
def scramble(counter: np.uint64) -> np.uint64:
    """Bits whose high half is random."""
    bits = (counter ^ (counter >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
    return (bits ^ (bits >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)


@inlined
def random_bits(counter: np.uint64) -> np.uint64:
    bits = scramble(counter)
    return bits ^ (bits >> np.uint64(31))
