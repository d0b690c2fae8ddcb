"""Rendering a page, as the site's fragment or as one self-contained file, from the same templates."""

from base64 import b64encode
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any

from jinja2 import Environment, FileSystemBytecodeCache, FileSystemLoader, StrictUndefined
from jinja2.bccache import Bucket

from predictor.fitting.jit import CACHE
from predictor.methods import CLASSIFIERS
from predictor.report import phrases, study_text, verdict
from predictor.report.plots.canvas import Picture

_FOLDER = Path(__file__).parent
ASSETS = _FOLDER / "assets"

# More rows would make a page slow. The files have them all.
MOST_ROWS = 1000


_FILTERS = (
    phrases.amount,
    phrases.counted,
    phrases.gain_phrase,
    phrases.in_hundred,
    phrases.listed,
    phrases.p_value,
    phrases.percent,
    phrases.with_interval,
    study_text.roles,
    study_text.values_phrase,
    verdict.added_value_sentence,
    verdict.design_phrase,
)


class _CompiledTemplates(FileSystemBytecodeCache):
    """Compiling them takes longer than all the rest of a report, so they are kept beside the compiled kernels."""

    def load_bytecode(self, bucket: Bucket) -> None:
        with suppress(OSError):
            super().load_bytecode(bucket)

    def dump_bytecode(self, bucket: Bucket) -> None:
        with suppress(OSError):
            Path(self.directory).mkdir(parents=True, exist_ok=True)
            super().dump_bytecode(bucket)


@cache
def _environment() -> Environment:
    environment = Environment(
        loader=FileSystemLoader(_FOLDER / "templates"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        bytecode_cache=_CompiledTemplates(str(CACHE / "templates")),
    )
    environment.filters |= {function.__name__: function for function in _FILTERS}
    environment.globals |= {"zip": zip, "most_rows": MOST_ROWS, "classifiers": CLASSIFIERS}
    environment.policies["json.dumps_kwargs"] = {"separators": (",", ":")}
    return environment


def page_files(template: str, context: dict[str, Any], pictures: dict[str, Picture], for_site: bool) -> dict[str, Any]:
    """`report.html` and the plots; for the site, `page.html` too."""
    files: dict[str, Any] = {f"plots/{name}.svg": picture.data for name, picture in pictures.items()}
    context = context | {"pictures": pictures, "body": template}
    files["report.html"] = _render(
        "standalone.html",
        context,
        on_site=False,
        sources={name: "data:image/svg+xml;base64," + b64encode(item.data).decode() for name, item in pictures.items()},
        style=(ASSETS / "report.css").read_text("utf-8"),
        script=(ASSETS / "report.js").read_text("utf-8"),
    )
    if for_site:
        sources = {name: f"files/plots/{name}.svg" for name in pictures}
        files["page.html"] = _render(template, context, on_site=True, sources=sources)
    return files


def _render(template: str, context: dict[str, Any], **more: Any) -> str:
    return _environment().get_template(template).render(context, **more)
