"""A folder that is watched for new files, such as one that a phone or a watch syncs to."""

from pathlib import Path

import attrs

from scop_adapters.files.haul import Haul, Job, fault_text
from scop_adapters.files.walk import files_in
from scop_core import DateOrder, Person, Request, ScopError, Sync


@attrs.frozen(kw_only=True)
class WatchedFolder:
    """Imports each file that appears or changes in a folder. The files are left as they are."""

    person: Person
    path: Path
    date_order: DateOrder | None = None
    is_live = False  # an empty folder does not say that nobody trained
    poll_minutes = 1

    def fetch(self, request: Request) -> Sync:
        folder = self.person.resolve(self.path)
        if not folder.is_dir():
            raise ScopError(f"{folder} is not a folder.")
        zone = self.person.settings.timezone
        job = Job(self.person.readers(), zone, request.now, self.date_order)
        known, seen, haul = request.memo.get("faults", {}), {}, Haul()
        for path in files_in(folder):
            stamp = job.stamp(path)
            if stamp in known:
                seen[stamp] = known[stamp]
            else:
                haul.extend(read := job.read(path, is_named=False))
                seen[stamp] = next((fault_text(*each) for each in read.losses), "")
        haul.recall(request.memo.get("recordings", ()))
        faults = [fault for fault in seen.values() if fault]
        if len(faults) > 1:
            faults[1:] = [f"Other files with a fault: {len(faults) - 1}."]
        return Sync(
            haul.workouts,
            logs=haul.whole_logs() if haul.workouts else (),
            memo={"faults": seen, "recordings": haul.edges()},
            faults=faults,
        )
