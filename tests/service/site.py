"""A running Prophet, seen through its API: embedded, or deployed with the commands of docker-compose.yml."""

import secrets
from collections.abc import Iterator, Mapping
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import Any

import requests
import yaml

from tests.service.processes import PROPHET, Postgres, Process, free_port, is_listening, wait_for

ROOT = Path(__file__).resolve().parents[2]
SERVICES = yaml.safe_load((ROOT / "docker-compose.yml").read_text())["services"]
N_WORKERS = 2


class Site:
    web: Process

    def __init__(self, folder: Path, settings: Mapping[str, Any]) -> None:
        self.folder = folder
        self.data = folder / "data"
        self.port = free_port()
        self.url = f"http://127.0.0.1:{self.port}"
        self.settings = {"PROPHET_DATA_DIR": self.data, "PROPHET_PORT": self.port, **settings}

    def api(self, method: str, path: str, **options: Any) -> requests.Response:
        return requests.request(method, f"{self.url}/api/v1/{path}", timeout=120, **options)

    def submit(self, kind: str, data: Path, address: str = "", **fields: Any) -> dict[str, Any]:
        """An `address` counts only if the site is told that it has a proxy."""
        files = {"data": (data.name, data.read_bytes())}
        response = self.api("POST", kind, files=files, data=fields, headers={"X-Forwarded-For": address})
        assert response.status_code == 202, response.text
        return response.json()

    def state(self, job: Mapping[str, Any]) -> dict[str, Any]:
        return self.api("GET", f"jobs/{job['id']}").json()

    def finish(self, job: Mapping[str, Any]) -> dict[str, Any]:
        """The job's state, once it has ended."""

        def ended() -> dict[str, Any] | None:
            state = self.state(job)
            return None if state.get("state") in (None, "queued", "running") else state

        return wait_for(ended, "the job to end")

    def file(self, job: Mapping[str, Any], name: str) -> bytes:
        response = self.api("GET", f"jobs/{job['id']}/files/{name}")
        assert response.status_code == 200, response.text
        return response.content

    def health(self) -> dict[str, Any]:
        return requests.get(f"{self.url}/healthz", timeout=60).json()

    def wait_for_web(self) -> None:
        self.web.wait_until(lambda: is_listening(self.port))

    def logs(self) -> str:
        return "".join(log.read_text() for log in self.folder.glob("*.log"))


@contextmanager
def embedded(folder: Path, settings: Mapping[str, Any] = {}) -> Iterator[Site]:
    site = Site(folder, settings)
    site.web = Process([PROPHET, "serve"], folder / "serve.log", site.settings)
    try:
        site.wait_for_web()
        yield site
    finally:
        site.web.kill()


class Deployment(Site):
    """Only addresses and folders differ from what Docker would run."""

    def __init__(self, folder: Path, settings: Mapping[str, Any], fsync: bool, stack: ExitStack) -> None:
        super().__init__(folder, settings)
        self._stack = stack
        self.redis_port = free_port()
        self.postgres = Postgres(folder / "postgres.log", secrets.token_hex(), fsync)
        stack.callback(self.postgres.close)
        self.redis = self.start("broker", "--bind", "127.0.0.1", "--port", self.redis_port)
        self.redis.wait_until(lambda: is_listening(self.redis_port))
        addresses = {
            "PROPHET_DATABASE_URL": self.postgres.url,
            "PGPASSWORD": self.postgres.password,
            "PROPHET_BROKER_URL": f"redis://127.0.0.1:{self.redis_port}/0",
            "PROPHET_PUBLIC_URL": self.url,
        }
        assert addresses.keys() <= SERVICES["web"]["environment"].keys()
        self.settings |= addresses
        self.workers = [self.start("worker") for _ in range(N_WORKERS)]
        self.sweep = self.start("sweep")
        self.web = self.start("web")
        self.wait_for_web()
        wait_for(lambda: self.health() == {"status": "ok", "workers": N_WORKERS, "sweep": True})

    def start(self, service: str, *more: Any, **settings: Any) -> Process:
        program, *arguments = SERVICES[service]["command"]
        command = [PROPHET if program == "prophet" else program, *arguments, *more]
        process = Process(command, self.folder / f"{service}.log", self.settings | settings)
        self._stack.callback(process.kill)
        return process


@contextmanager
def deployed(folder: Path, settings: Mapping[str, Any] = {}, fsync: bool = True) -> Iterator[Deployment]:
    with ExitStack() as stack:
        yield Deployment(folder, settings, fsync, stack)
