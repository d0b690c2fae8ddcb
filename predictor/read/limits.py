"""The largest inputs that Prophet accepts."""

from predictor.errors import InputError
from predictor.messages import error_at

MAX_GENES = 250_000
MAX_SAMPLES = 5_000
MAX_VALUES = 100_000_000
MAX_CLASSES = 50
MAX_VALUE = 1e30  # far above any measurement, and safe to square and sum

MAX_UPLOAD_BYTES = 2**30
MAX_TEXT_BYTES = 2**31  # unpacked; room for MAX_VALUES numbers at full precision
MAX_WORKBOOK_BYTES = 2**30  # unpacked; about 25 million cells
MAX_SMALL_FILE_BYTES = 2**25  # labels and gene lists, unpacked
MAX_PREDICTOR_BYTES = 2**28
MAX_LINES = 25_000_000  # a long table has a line for each value
MAX_ZIPPED_FILES = 100_000
MAX_LABEL_LINES = 100_000
MAX_LINE_BYTES = 2**23
MAX_TEXT_COLUMNS = 1_000  # sample annotations, or text columns beside the ids
MAX_NAME_LENGTH = 1_000  # of a sample name or label
MAX_ID_LENGTH = 32_767  # of a gene id or a note, as in a spreadsheet's cell; a protein group can list hundreds of ids


def check_shape(n_samples: int, n_genes: int) -> None:
    """Refuse a matrix that has reached this size, which may be short of its full one."""
    if n_samples > MAX_SAMPLES:
        raise InputError(
            f"there are more than {MAX_SAMPLES:,} samples, which is the limit. "
            "Is the file read the right way round? Single cells must first be summed for each sample."
        )
    if n_genes > MAX_GENES:
        raise InputError(f"there are more than {MAX_GENES:,} genes, which is the limit.")
    if n_samples * n_genes > MAX_VALUES:
        raise too_many_values()


def too_many_values() -> InputError:
    return InputError(f"there are more than {MAX_VALUES:,} values, which is the limit. Filter the genes first.")


def too_large(limit: int) -> InputError:
    return InputError(f"it holds more than {limit / 2**20:,.0f} MB once unpacked, which is the limit.")


def check_length(text: str, line: int, column: int, limit: int = MAX_ID_LENGTH) -> None:
    if len(text) > limit:
        raise error_at(line, column, f"the text is longer than {limit:,} characters.")
