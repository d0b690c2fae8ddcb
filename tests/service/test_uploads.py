"""How the web server takes uploads. These also fail if waitress stops calling what `web_server.py` overrides."""

import json
import os
import resource
import sys
from http.client import HTTPConnection
from pathlib import Path

import pytest

from tests.service.processes import PROPHET, Process, wait_for
from tests.service.site import Site

pytestmark = [
    pytest.mark.skipif(sys.platform != "linux", reason="these look at another process's files"),
    pytest.mark.xdist_group("uploads"),
]


@pytest.fixture(scope="module")
def web(tmp_path_factory):
    """The site with no worker, so that jobs stay as they were sent."""
    folder = tmp_path_factory.mktemp("web")
    (folder / "temp").mkdir()
    (folder / "data" / "incoming").mkdir(parents=True)
    (folder / "data" / "incoming" / "left-by-a-kill.upload").touch()
    site = Site(folder, {"TMPDIR": folder / "temp", "PROPHET_PROXIES": 1, "PROPHET_MAX_DISK_MB": 10})
    site.web = Process([PROPHET, "web"], folder / "web.log", site.settings)
    try:
        site.wait_for_web()
        site.health()
        yield site
    finally:
        site.web.kill()


def post(web, megabytes, forwarded):
    return web.api("POST", "train", files={"data": b"x" * megabytes * 10**6}, headers={"X-Forwarded-For": forwarded})


def test_upload_over_the_limit_is_refused_before_it_is_sent(web):
    connection = HTTPConnection("127.0.0.1", web.port, timeout=60)
    connection.request("POST", "/api/v1/train", headers={"Content-Length": str(2**31), "Expect": "100-continue"})
    response = connection.getresponse()
    assert response.status == 413 and "limit of 1 GB" in json.load(response)["message"]


def test_uploads_touch_only_the_data_disk_and_leave_nothing(web):
    def spooled():
        links = [os.path.realpath(link) for link in Path(f"/proc/{web.web.popen.pid}/fd").iterdir()]
        return [link for link in links if link.startswith(str(web.data / "incoming"))]

    untouched = (web.folder / "temp").stat().st_mtime_ns
    connection = HTTPConnection("127.0.0.1", web.port, timeout=60)
    connection.request("POST", "/api/v1/train", b"x" * 10**6, {"Content-Length": str(10**7)})
    wait_for(spooled, "the upload to reach the disk")
    connection.close()
    assert post(web, 4, "192.0.2.50").status_code == 202
    wait_for(lambda: not spooled())
    assert not list((web.data / "incoming").iterdir())
    assert (web.folder / "temp").stat().st_mtime_ns == untouched


def test_disk_that_fills_in_mid_upload_gives_an_answer(web):
    resource.prlimit(web.web.popen.pid, resource.RLIMIT_FSIZE, (2 * 10**6, resource.RLIM_INFINITY))
    response = post(web, 8, "192.0.2.51")
    resource.prlimit(web.web.popen.pid, resource.RLIMIT_FSIZE, (resource.RLIM_INFINITY, resource.RLIM_INFINITY))
    assert response.status_code == 507 and "disk is full" in response.json()["message"]
    assert post(web, 8, "192.0.2.51").status_code == 202


def test_limits_follow_the_address_that_the_proxy_reports(web):
    senders = ["::ffff:192.0.2.1", "::ffff:192.0.2.2", "192.0.2.3, 192.0.2.1"]
    assert [post(web, 6, forwarded).status_code for forwarded in senders] == [202, 202, 429]
