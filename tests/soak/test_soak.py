import shutil

import pytest

from tests.conftest import unavailable
from tests.soak.story import soak


@pytest.mark.slow
def test_five_weeks_with_every_trouble_keep_every_guarantee(tmp_path):
    if not all(map(shutil.which, ("ntfy", "mosquitto", "mailpit"))):
        unavailable("ntfy, mosquitto or mailpit is not installed")
    found = soak(tmp_path, 35)
    assert [len(found[name]["reminders"]) for name in ("ada", "bob")] == [2, 2]  # each fell back
