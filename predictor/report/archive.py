"""One zip of a result's files."""

import zipfile
from collections.abc import Collection
from pathlib import Path

from predictor.arrays import Storage
from predictor.report.contents import ALIGNED_PREDICTOR, CALLS, OVERVIEWS, PREDICTORS, VALIDATION
from predictor.report.sections import FILE_NOTES, PLOT_FILES


def write_zip(folder: str | Path, file: Storage, exclude: Collection[str] = ()) -> None:
    """Pack the result in `folder`, but for the names in `exclude`. Other files there, such as the data, stay out."""
    folder = Path(folder)
    saved_later = sorted(path.name for path in folder.glob("predictor-*.json"))
    predictors = (*PREDICTORS, *saved_later, ALIGNED_PREDICTOR)
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED) as archive:
        for name in (*OVERVIEWS, *FILE_NOTES, *predictors, *PLOT_FILES, *CALLS, *VALIDATION):
            if name not in exclude and (folder / name).is_file():
                archive.write(folder / name, name)
