"""Kills, and a disk that fills up."""

import resource
import subprocess

import pytest

from scop_core.store.failures import require_sound
from tests.crashes import Ordeal
from tests.helpers import facts, wait_for
from tests.service import SCOP


def test_kills_at_random_points_double_and_lose_nothing(tmp_path, ntfy):
    ntfy.start()
    tally = Ordeal(tmp_path / "home", ntfy, seed=1).run(kills=30)
    assert tally["messages"] and tally["replies"], "an idle coach would pass every check"


@pytest.fixture
def small_disk(service):
    """The home is on a real file system of 2 MB. Gives the function that fills it."""
    mount = ["mount", "-t", "tmpfs", "-o", "size=2m", "tmpfs", service.home]
    if subprocess.run(mount, capture_output=True).returncode:
        pytest.skip("only root can mount a small disk")

    def fill():
        with pytest.raises(OSError, match="No space"):
            (service.home / "filler").write_bytes(bytes(3_000_000))

    yield fill
    subprocess.run(["umount", "--lazy", service.home], check=True)


def refusal(service, *words, **options):
    result = subprocess.run([SCOP, "--home", service.home, *words], capture_output=True, **options)
    assert (result.returncode, b"Traceback" in result.stderr) == (1, False), result
    return result.stderr.decode()


def test_a_full_disk_is_named_and_loses_nothing(service, small_disk, ntfy):
    ntfy.start()
    service.add(notifiers=ntfy.settings())
    token = service.command("token").strip()
    service.start()
    wait_for(lambda: "Sent reminder" in service.log)
    before = facts(service.home / "ada")
    small_disk()
    ntfy.tap(ntfy.messages()[0], "Done")
    response = service.api("workout", token, {"minutes": 40})
    assert (response.status_code, "Free some space" in response.text) == (503, True)
    assert "disk is full" in refusal(service, "log", "40")
    assert "disk is full" in refusal(service, "backup")
    assert "No space left" in refusal(service, "token")
    wait_for(lambda: "disk is full" in service.log)
    assert facts(service.home / "ada") == before
    (service.home / "filler").unlink()
    wait_for(lambda: facts(service.home / "ada")["replies"])
    service.stop()
    require_sound(service.home / "ada/coach.db")
    assert (len(ntfy.messages()), list(service.home.glob("ada/backups/*"))) == (1, [])


def test_a_message_that_cannot_be_recorded_is_not_sent(service, ntfy):
    """A limit on the size of files, which needs no root, stands in for the disk."""

    def limit():
        resource.setrlimit(resource.RLIMIT_FSIZE, (1000, 1000))

    ntfy.start()
    service.add(notifiers=ntfy.settings())
    service.command("today")
    assert "its disk is not full" in refusal(service, "tick", preexec_fn=limit)
    assert ntfy.messages() == []
    service.command("tick")
    assert len(ntfy.messages()) == 1
