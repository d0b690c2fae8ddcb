import pytest
from django.http import HttpResponse

from jobs.models import Job
from jobs.sender import COOKIE, Sender


@pytest.mark.parametrize(
    ("proxies", "forwarded", "address"),
    [
        (0, "192.0.2.9", "127.0.0.1"),
        (1, "", "127.0.0.1"),
        (1, "192.0.2.8, 192.0.2.9", "192.0.2.9"),
        (2, "192.0.2.7, 192.0.2.8, 192.0.2.9", "192.0.2.8"),
        (2, "192.0.2.9", "192.0.2.9"),
        (1, "::ffff:192.0.2.9", "192.0.2.9"),
        (1, "192.0.2.9:4711", "192.0.2.9"),
        (1, "[2001:db8::1]:4711", "2001:db8::2"),
        (1, "2001:db8::1", "2001:db8::2"),
    ],
)
def test_client_is_the_address_that_the_proxies_saw(rf, settings, proxies, forwarded, address):
    settings.PROXIES = proxies
    proxied = Sender.of_api(rf.get("/", headers={"X-Forwarded-For": forwarded}))
    assert proxied == Sender.of_api(rf.get("/", REMOTE_ADDR=address))
    assert proxied != Sender.of_api(rf.get("/", REMOTE_ADDR="192.0.2.200"))


def test_shared_server_remembers_a_browser_only_while_it_is_open_unless_asked(rf, settings):
    def lifetime(response):
        return response.cookies[COOKIE]["max-age"]

    assert lifetime(Sender.of_browser(rf.get("/")).remember(HttpResponse()))
    settings.PUBLIC_URL = "https://prophet.example.org"
    sender = Sender.of_browser(rf.get("/"))
    assert not lifetime(sender.remember(HttpResponse()))
    rf.cookies = sender.keep(HttpResponse()).cookies
    assert lifetime(Sender.of_browser(rf.get("/")).remember(HttpResponse()))


def test_forgotten_jobs_stay_but_leave_the_list(rf):
    sender = Sender.of_browser(rf.get("/"))
    Job.objects.create(browser=sender.browser)
    assert sender.forget(HttpResponse()).cookies[COOKIE]["max-age"] == 0
    assert Job.objects.get().browser not in ("", sender.browser)
