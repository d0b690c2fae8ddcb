"""Files for the tests of the pages, and a way to send a form as a browser with no scripts would."""

from dataclasses import replace
from html.parser import HTMLParser

from tests.helpers import matrix_text, synthetic
from tests.jobs.conftest import job_of, upload


def sheet(**columns):
    samples = [f"s{index:03}" for index in range(len(next(iter(columns.values()))))]
    rows = zip(samples, *columns.values(), strict=True)
    return upload("\n".join(",".join(map(str, row)) for row in [("sample", *columns), *rows]), "sheet.csv")


def without_labels(dataset):
    header, _, *rows = matrix_text(dataset).splitlines(keepends=True)
    return "".join([header.replace("#NAME", "gene"), *rows])


def unlabelled():
    return upload(without_labels(synthetic((8, 8, 8))))


def other_lab(sizes=(15, 15), seed=5):
    """The same biology as `synthetic`, measured on another scale."""
    dataset = synthetic(sizes, shift=2.5, seed=seed)
    samples = tuple(f"lab{seed}-{name}" for name in dataset.samples)
    return replace(dataset, values=2 ** (dataset.values + 8), samples=samples)


class _Form(HTMLParser):
    """The values that the page's first form with this action would send, untouched."""

    def __init__(self, page, action):
        super().__init__()
        self.action = action
        self.values = {}
        self.is_inside = False
        self.menu = None
        self.feed(page)

    def handle_endtag(self, tag):
        self.is_inside &= tag != "form"

    def handle_starttag(self, tag, attributes):
        attributes = dict(attributes)
        if tag == "form":
            self.is_inside = attributes["action"].endswith(self.action) and not self.values
        elif not self.is_inside:
            return
        elif tag == "select":
            self.menu = attributes["name"]
        elif tag == "option" and ("selected" in attributes or self.menu not in self.values):
            self.values[self.menu] = [attributes["value"]]
        elif tag == "input" and attributes["type"] != "file":
            is_tick = attributes["type"] in ("checkbox", "radio")
            if "checked" in attributes or not is_tick:
                self.values.setdefault(attributes["name"], []).append(attributes.get("value", "on" * is_tick))


def post_form(client, job, action="revise", **changes):
    values = _Form(client.get(job.owner_path).text, action).values
    assert values, "the page has no such form"
    return client.post(job.owner_path + action, values | changes)


def send_form(client, job, action="revise", **changes):
    """The job that the form leads to."""
    return job_of(post_form(client, job, action, **changes))
