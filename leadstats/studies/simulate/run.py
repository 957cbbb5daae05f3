"""The public function `simulate`."""

from typing import Unpack

from leadstats.model.ensemble import realise
from leadstats.model.parameters import REALISATIONS, ModelOptions, Parameters
from leadstats.runtime.threads import use_threads
from leadstats.studies.simulate.result import Simulation


def simulate(
    *,
    realisations: int = REALISATIONS,
    seed: int = 0,
    threads: int | None = None,
    **model: Unpack[ModelOptions],
) -> Simulation:
    """Run the "good get richer" model of Zhou et al. 2011, by default as in their paper.

    Args:
        realisations: How many independent runs to make. They run in parallel.
        seed: The same seed gives the same result on any number of threads.
        threads: By default, every core.
        **model: `users` (N, 1,000), `leaders` (M, 5), `period` (T, 100), `dimensions` (D, 13),
            `threshold` (Rc, 0.2), `noise` (the range of η, (0, 0.5)) and `steps` (a million).
            `variant` is "standard", "same-noise", "same-coverage", "alike" or "active", which
            takes `active_share`, `active_posts` and `attention`. `interpretation` is "printed",
            "no-redraw" or "opinion-over-coverage".

    Raises:
        InputError: The parameters are impossible, or the run would not fit in memory.
    """
    parameters = Parameters(**model)
    with use_threads(threads):
        (runs,) = realise([parameters], realisations, seed)
    return Simulation(parameters, seed, tuple(runs))
