"""Reads logs that are only to be studied, and are not anyone's history in this home."""

from scop_adapters.files.haul import Haul, Job, fault_text
from scop_adapters.files.walk import files_in
from scop_core import Logs, ScopError


def read(logs: Logs) -> None:
    """A path is one person's log. But in a folder of only CSV logs, each file is a person."""
    job, is_folder = Job(logs.readers, logs.zone, logs.now, logs.date_order), logs.path.is_dir()
    paths = files_in(logs.path) if is_folder else [logs.path]
    hauls, whole = {path: job.read(path, is_named=not is_folder) for path in paths}, Haul()
    for haul in hauls.values():
        whole.extend(haul)
    for file, fault in whole.losses:  # a missing workout would be scored as a day without one
        raise ScopError(fault_text(file, fault))
    found = {path: haul.workouts for path, haul in hauls.items() if haul.workouts}
    if not all(path.suffix.lower() == ".csv" for path in found):
        found = {logs.path: whole.workouts}
    for path, workouts in found.items():
        logs.add(str(path), workouts)
