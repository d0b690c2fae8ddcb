"""`prophet_web.broker` overrides a private method of kombu. These fail if a release of kombu breaks that."""

from pathlib import Path

from kombu import Connection

from prophet_web.broker import Transport


def test_message_appears_whole_by_a_rename_and_kombu_reads_it(tmp_path, monkeypatch):
    renamed = []
    rename = Path.rename

    def watch(draft, target):
        renamed.append(draft.read_text())
        return rename(draft, target)

    monkeypatch.setattr(Path, "rename", watch)
    with Connection(transport=Transport, transport_options={"data_folder_in": str(tmp_path)}) as connection:
        queue = connection.SimpleQueue("quick")
        connection.Producer().publish("hello", routing_key="quick")  # with no exchange, as Celery does
        assert renamed == [file.read_text() for file in tmp_path.iterdir()] != []
        assert queue.get_nowait().payload == "hello"
