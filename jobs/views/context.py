"""What every page shows."""

from typing import Any

from django.http import HttpRequest

import predictor
from jobs.runtime import workers


def site(request: HttpRequest) -> dict[str, Any]:
    # A function, so that error pages, which do not call it, need no database.
    return {"worker_notice": workers.notice, "version": predictor.__version__}
