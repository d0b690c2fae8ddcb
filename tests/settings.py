"""The real settings, in a folder of their own. No setting of the developer's may point the tests at real data."""

import os
import tempfile

_folder = tempfile.TemporaryDirectory(prefix="prophet-tests-")
for _name in [name for name in os.environ if name.startswith("PROPHET_") and name != "PROPHET_REFERENCE_DIR"]:
    del os.environ[_name]
os.environ["PROPHET_DATA_DIR"] = _folder.name

from prophet_web.settings import *  # noqa: E402, F403

MAILERS = {"default": {"BACKEND": "django.core.mail.backends.locmem.EmailBackend"}}
