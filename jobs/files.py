"""A job's folder.

inputs/           the uploads, as they came
dataset.npz       what was read from them
check/            what the check page shows
work/             the scratch folders of running chunks
chunks/           finished chunks, until they are merged
result.npz        the merged search
candidates.json   its candidates' names, for the page's menu
result/           the downloads, and the only part that the read-only link can reach
"""

import os
import re
import shutil
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path

from django.core.files import File
from django.core.files.storage import default_storage

from jobs.models import Job, new_name

Inputs = dict[str, dict[str, str]]

ANNOTATION_INPUTS = ("gene_sets", "gene_map", "ontology")


def path(job: Job, *parts: str) -> Path:
    return Path(default_storage.path(job.folder), *parts)


def input_path(job: Job, field: str) -> Path | None:
    return path(job, job.inputs[field]["path"]) if field in job.inputs else None


def input_name(job: Job, field: str) -> str | None:
    return job.inputs[field]["name"] if field in job.inputs else None


def store_uploads(job: Job, uploads: Mapping[str, File]) -> Inputs:
    inputs: Inputs = {}
    try:
        for field, upload in uploads.items():
            name = "".join(filter(str.isprintable, Path(upload.name or field).name))
            inputs[field] = {"name": name or field, "path": f"inputs/{new_name()}/{_storable(name) or field}"}
            default_storage.save(f"{job.folder}/{inputs[field]['path']}", upload)
    except OSError:
        discard_inputs(job, inputs)
        raise
    return inputs


def _storable(name: str) -> str:
    """Messages and the recorded command name a file by its path, so the user's name is changed as little as can be."""
    return re.sub(r'[<>:"/\\|?*]', "_", name).encode()[-200:].decode(errors="ignore").strip(". ")


def discard_inputs(job: Job, inputs: Inputs) -> None:
    for stored in inputs.values():
        remove(path(job, stored["path"]).parent)


def share(source: Job, target: Job, name: str) -> None:
    """Give `target` its own copy of a file. Files are replaced and never changed, so a hard link will do."""
    path(target, name).parent.mkdir(parents=True, exist_ok=True)
    try:
        path(target, name).hardlink_to(path(source, name))
    except OSError:
        shutil.copyfile(path(source, name), path(target, name))


def list_files(folder: Path) -> list[str]:
    """The files below a folder, as relative names with forward slashes."""
    return sorted(
        Path(root, name).relative_to(folder).as_posix() for root, _, names in os.walk(folder) for name in names
    )


def flush(folder: Path) -> None:
    """Put a folder's files on the disk, so that a power cut cannot leave the database ahead of them."""
    for name in list_files(folder):
        with (folder / name).open("rb+") as file:
            os.fsync(file)


def move_into_job(scratch: Path, job: Job) -> None:
    for name in list_files(scratch):
        path(job, name).parent.mkdir(parents=True, exist_ok=True)
        (scratch / name).replace(path(job, name))


def remove(folder: Path) -> None:
    shutil.rmtree(folder, ignore_errors=True)


def remove_job_folder(folder: str) -> bool:
    """Whether its files have gone. A chunk that is still running removes its own scratch folder."""
    root = Path(default_storage.path(folder))
    remove(root)
    return all(name.startswith("work/") for name in list_files(root))


def size(job: Job) -> int:
    """The bytes that the job keeps, without those that go when it ends."""
    total = 0
    for name in list_files(path(job)):
        with suppress(FileNotFoundError):
            total += 0 if name.startswith(("work/", "chunks/")) else path(job, name).stat().st_size
    return total
