"""kombu's filesystem transport, for the embedded mode, with messages that appear whole or not at all.

The stock one creates a message's file and then fills it. A worker that reads it in between stops with an error.
tests/jobs/test_broker.py fails if a release of kombu stops calling the override, or no longer reads what it writes.
"""

import time
import uuid
from pathlib import Path
from typing import Any

from kombu.transport import filesystem
from kombu.utils.json import dumps


class Channel(filesystem.Channel):
    supports_fanout = False  # so no table of bindings is kept on disk

    def _put(self, queue: str, message: Any, **_: Any) -> None:  # type: ignore[override]
        draft = Path(self.data_folder_in, f"{time.time_ns()}_{uuid.uuid4()}.draft")
        draft.write_text(dumps(message))
        draft.rename(draft.with_suffix(f".{queue}.msg"))


class Transport(filesystem.Transport):
    Channel = Channel
