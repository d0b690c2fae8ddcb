"""The formats that Prophet does not read, known by their first bytes, and the way from each to one that it does."""

import re

from predictor.errors import InputError

_FROM_R = "In R, load it and save the matrix with write.csv()."
_FROM_PYTHON = "Load it in Python, and save the table with DataFrame.to_csv()."
_REPACK = "Unpack it, and use the table itself, or a zip with one file for each sample."
_SUMMARISE = "Prophet needs a value for each gene and sample"

_FORMATS = (
    (rb"X\n\0\0|A\n[23]\n|RD[XA][23]\n", "an R data file (.rds or .RData)", _FROM_R),
    (rb"PAR1[\0\x15]", "a Parquet file", _FROM_PYTHON),
    (rb"ARROW1\0|FEA1\0", "a Feather file", _FROM_PYTHON),
    (rb"\x80[\x02-\x05]|\x93NUMPY", "a pickle or a NumPy array", _FROM_PYTHON),
    (rb"\x89HDF", "an HDF5 file", "Only the data can be an .h5ad, and it must not be zipped or gzipped."),
    (rb"%%MatrixMarket", "a Matrix Market file", "Load it with its genes and samples in anndata, and save an .h5ad."),
    (rb"MATLAB [57]", "a MATLAB file", "In MATLAB, save the table with writetable()."),
    (rb"\$FL[23]@|<stata_dta>|\0{12}\xc2\xea\x81", "an SPSS, Stata or SAS file", "Export the table as CSV."),
    (rb"\[CEL\]|@\0\0\0\x04\0|;\x01\0\0|IDAT[\x01-\x03]", "a raw array (CEL or IDAT)", f"{_SUMMARISE}, as RMA gives."),
    (rb"BAM\x01|CRAM[\x02\x03]|@HD\tVN|@.*\n[ACGTN]{20}", "a file of reads", f"{_SUMMARISE}, as Salmon gives."),
    (rb"%PDF-", "a PDF", "Save the table itself as CSV or .xlsx."),
    (
        rb"(?i)\s*<(!doctype|html|\?xml)",
        "a web page or XML",
        "Download the table itself, or save it as CSV.",
    ),
    (rb"(?s).{257}ustar[\0 ]", "a tar archive", _REPACK),
    (
        rb"BZh[1-9]1AY|\xfd7zXZ|7z\xbc\xaf|Rar!\x1a|\x28\xb5\x2f\xfd",
        "a bzip2, xz, 7z, RAR or zstd file",
        _REPACK,
    ),
    (rb"PK\x03\x04|\xd0\xcf\x11\xe0", "a workbook or an archive where text belongs", "Unpack it, or save it as text."),
)


def refuse_other_formats(start: bytes) -> None:
    for pattern, name, remedy in _FORMATS:
        if re.match(pattern, start):
            raise InputError(f"it is {name}, which Prophet does not read. {remedy}")
