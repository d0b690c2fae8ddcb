"""The example study: Golub's leukemia arrays, with every sixth sample set aside for trying the predictor."""

from pathlib import Path

_FOLDER = Path(__file__).parent

TRAIN = _FOLDER / "leukemia.tsv.gz"  # 23 ALL and 9 AML
NEW_SAMPLES = _FOLDER / "leukemia-new-samples.tsv.gz"  # 4 ALL and 2 AML
GENE_MAP = _FOLDER / "leukemia-probes.tsv"

CREDIT = (
    "Leukemia data of Golub et al. (Science, 1999), prepared by Dudoit et al. (2002), from Bioconductor's multtest "
    "2.54.0 (LGPL). Probe map from Bioconductor's org.Hs.eg.db 3.16.0 (Artistic-2.0)."
)
