"""The .632+ errors that FiGS (2010) and Diaz-Uriarte & Alvarez de Andres (2006) published, beside ours."""

import pandas as pd

from benchmarks.common import heading, main_search, read_set, reference_table, row
from predictor.options import Options

TOP_200 = Options(
    preset="prophet",
    rankers=("f-ratio",),
    classifiers=("svm-linear", "dlda"),
    sizes=(200,),
    inner="bootstrap",
    bootstraps=200,
    transform="none",
)


def main() -> None:
    columns = ("FiGS best", "published", "Linear SVM, 200 genes", "published", "DLDA, 200 genes", "published")
    heading("Search errors, and the honest headline of `figs`", "Set", *columns, "Headline (95% interval)")
    for name, published in reference_table("published.tsv").iterrows():
        dataset = read_set(str(name))
        figs = main_search(dataset, Options(preset="figs", transform="none"))
        svm, dlda = main_search(dataset, TOP_200).search_errors
        theirs = [published[key] for key in ("figs_best", "svm_linear_200", "dlda_200")]
        pairs = zip((figs.search_errors.min(), svm, dlda), theirs, strict=True)
        cells = [cell for ours, other in pairs for cell in (ours, "" if pd.isna(other) else f"{other:g}")]
        row([name, *cells, "{:.3f} ({:.2f} to {:.2f})".format(*figs.headline())])


if __name__ == "__main__":
    main()
