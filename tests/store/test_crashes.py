import random

import pytest

from tests.crashing import CRASHES


@pytest.mark.parametrize("crash", CRASHES)
def test_a_killed_process_loses_nothing_acknowledged_and_leaves_nothing_half_done(folder, crash):
    for seed in range(3):
        crash(folder, f"round{seed}", random.Random(seed))
