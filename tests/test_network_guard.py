import pytest
import requests
from curl_cffi import requests as curl

from tests.stand_in import StandIn


@pytest.mark.parametrize("client", [requests, curl])
def test_no_test_can_reach_any_other_host(client, stand_in):
    """The other host is a server of our own, on another loopback address."""
    with StandIn("127.0.0.2") as elsewhere:
        with pytest.raises(OSError):
            client.get(elsewhere.url, timeout=5)
        assert elsewhere.requests == []
    assert client.get(stand_in.url, timeout=5).status_code == 404
