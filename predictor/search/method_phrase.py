"""How the headline was estimated, in a phrase."""

from predictor.options import Options


def describe_method(options: Options, n_units: int, grouped: bool) -> str:
    leave_one_out = "leave-one-group-out" if grouped else "leave-one-out"

    def k_fold(folds: int | None, repeats: int | None) -> str:
        return f"{min(folds or 0, n_units)}-fold cross-validation" + (f" ({repeats} repeats)" if repeats != 1 else "")

    bootstrap = f"the .632+ bootstrap ({options.bootstraps} resamples)"
    inner = {"loo": leave_one_out, "kfold": k_fold(options.folds, options.repeats), "bootstrap": bootstrap}
    if options.outer == "bbc":
        phrase = f"bootstrap bias correction over {bootstrap}"
    elif options.outer == options.inner == "loo":
        return f"nested {leave_one_out} cross-validation"
    else:
        outer = leave_one_out if options.outer == "loo" else k_fold(options.outer_folds, options.outer_repeats)
        phrase = f"{outer} around a search by {inner[str(options.inner)]}"
    return phrase + (", on whole groups" if grouped else "")
