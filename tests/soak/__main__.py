"""Two people, through the real service, with all that goes wrong in a life.

Usage: python -m tests.soak [DAYS]. It needs ntfy, mosquitto and mailpit.
"""

import sys
import tempfile
from pathlib import Path
from pprint import pprint

from tests.soak.story import soak

if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        pprint(soak(Path(scratch), int(sys.argv[1]) if sys.argv[1:] else 730), sort_dicts=False)
