"""The options of a prediction. The form, the API, the command line and the estimator derive from this."""

from dataclasses import dataclass

from predictor.option_set import OptionSet, option, shared_option
from predictor.options import SPECS


@dataclass(frozen=True)
class PredictOptions(OptionSet):
    """How to read new samples and call them. Values may be given as users type them: `prevalence="15%"`."""

    class_column: str | None = option(
        "study", "Class column", "The column of true classes. They serve only to validate the calls."
    )
    data_type: str = shared_option(
        SPECS["data_type"]._replace(help="What the new file's values are, if they are misjudged."), "auto"
    )
    id_column: str | None = shared_option(SPECS["id_column"])
    samples_in: str | None = shared_option(SPECS["samples_in"])
    ignore: tuple[str, ...] = shared_option(SPECS["ignore"], ())
    value_column: str | None = shared_option(SPECS["value_column"])
    cls_codes: str | None = shared_option(SPECS["cls_codes"])
    align: bool = option(
        "route",
        "Align the cohort",
        "The file is one cohort from another lab or platform: bring it to the training scale, without its labels.",
        is_flag=True,
        default=False,
    )
    prevalence: float | None = option(
        "route",
        "Prevalence",
        "The positive class's share where the test is used, such as 0.15. Probabilities are adjusted to it.",
        is_share=True,
    )
    allow_missing_genes: bool = option(
        "override",
        "Allow missing genes",
        "Go on if signature genes are absent. Calls are flagged.",
        is_flag=True,
        default=False,
    )
    allow_other_scale: bool = option(
        "override",
        "Allow another scale",
        "Go on if the scale differs from training. Calls are flagged.",
        is_flag=True,
        default=False,
    )
