from importlib.util import find_spec
from pathlib import Path

import numpy as np
import pytest


@pytest.fixture(scope="session")
def shipped():
    """A sample that ships inside the powerlaw package, by name."""
    folder = Path(find_spec("powerlaw").origin).parent / "reference_data"
    return lambda name: np.loadtxt(folder / f"{name}.txt").astype(np.int64)
