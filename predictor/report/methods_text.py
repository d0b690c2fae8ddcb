"""A methods paragraph for a paper, written from the options that ran, and its references."""

import predictor
from predictor.methods import CLASSIFIERS, OWN, PICKS_OWN_GENES
from predictor.report.findings import Findings
from predictor.report.phrases import counted, listed, p_value, percent

TRANSFORMS = {
    "none": "used as given",
    "log2": "transformed to log2(x + 1), with negative values set to 0",
    "log2-floor": "floored at 20 and transformed to log2",
    "log-cpm": "transformed to log2(1 + counts per million)",
    "rank": "replaced by their percentile rank within each sample",
}
_RANKERS = {
    "f-ratio": "the F-ratio",
    "t-test": "Welch's t statistic",
    "wilcoxon": "the Wilcoxon (Kruskal-Wallis) statistic",
    "info-gain": "information gain",
    "sam": "the SAM statistic",
}
_CLASSIFIERS = {
    "svm-linear": "a linear support vector machine (SVM; C = 1)",
    "svm-rbf": "a radial support vector machine (SVM; C = 1)",
    "knn": "3-nearest neighbours (KNN)",
    "dlda": "diagonal linear discriminant analysis (DLDA)",
    "pam": "nearest shrunken centroids (PAM)",
    "som": "a self-organising map (SOM)",
    "forest": "a random forest of 500 trees",
    "ridge": "a ridge discriminant (penalised least squares on class indicators)",
    "elastic-net": "elastic-net logistic regression (alpha = 0.5), which selects its own genes",
}
_SELECTIONS = {
    "fewest-genes": "the one with the lowest {metric} was chosen, with ties going to the fewest genes",
    "smooth": "the one with the lowest smoothed {metric} (a logistic function of each call's margin, less a fixed "
    "allowance that favours larger gene sets) was chosen",
}


def methods_paragraph(findings: Findings) -> str:
    parts = (_data, _grid, _inner, _outer, _outcome, _permutations, _enrichment)
    return " ".join(filter(None, (part(findings) for part in parts)))


def references(findings: Findings) -> list[str]:
    options = findings.result.options
    figs = options.directions != ("all",) or options.discretise != "no"
    cited = {
        "Medina et al. (2007). Prophet, a web-based tool for class prediction using microarray data. "
        "Bioinformatics 23, 390-391.": True,
        "Hwang et al. (2010). FiGS: a filter-based gene selection workbench for microarray data. "
        "BMC Bioinformatics 11, 50.": figs,
        "Efron and Tibshirani (1997). Improvements on cross-validation: the .632+ bootstrap method. "
        "Journal of the American Statistical Association 92, 548-560.": options.inner == "bootstrap",
        "Tsamardinos et al. (2018). Bootstrapping the out-of-sample predictions for efficient and accurate "
        "cross-validation. Machine Learning 107, 1895-1922.": options.outer == "bbc",
    }
    return [reference for reference, applies in cited.items() if applies]


def _data(findings: Findings) -> str:
    dataset, result = findings.dataset, findings.result
    classes = ", ".join(f"{size:,} {name}" for name, size in dataset.class_sizes.items())
    text = (
        f"A class predictor was built with Prophet {predictor.__version__} (prophet-web; seed {result.options.seed}) "
        f"from {counted(len(dataset.samples), 'sample')} ({classes}) and {counted(result.n_genes, 'gene')}. "
        f"Expression values were {TRANSFORMS[result.options.transform]}."
    )
    if (dataset.values != dataset.values).any():
        text += (
            " Genes missing in over half of the samples were dropped, and other gaps took the gene's mean in the "
            "training part of each split."
        )
    if dataset.groups:
        text += f" The samples formed {len(set(dataset.groups)):,} groups, each kept on one side of every split."
    return text


def _grid(findings: Findings) -> str:
    options, candidates = findings.result.options, findings.result.candidates
    rankers = dict.fromkeys(candidate.ranker for candidate in candidates)
    classifiers = dict.fromkeys(candidate.classifier for candidate in candidates)
    sizes = sorted({candidate.n_genes for candidate in candidates if candidate.ranker != "given"})
    ranked = [_RANKERS.get(name, name) for name in rankers if name not in (OWN, "given")]
    sentences = []
    if ranked:
        sentences.append(f"Genes were ranked by {listed(ranked)}.")
    if sizes:
        sentences.append(f"Signatures of up to {listed(sizes)} genes were tried.")
    if "given" in rankers:
        sentences.append(f"A list of {counted(len(options.genes), 'gene')} was supplied and used whole.")
    directions = {"all": "in either direction", "up": "higher", "down": "lower"}
    if options.directions != ("all",):
        kinds = [
            directions[name] + ("" if name == "all" else f" in {options.positive}") for name in options.directions or ()
        ]
        sentences.append(f"Selection was from genes {listed(kinds)}{' in turn' if len(kinds) > 1 else ''}.")
    for setting, step in (
        (options.discretise, "Selected genes were {} discretised by minimum description length."),
        (options.add, "Genes of one direction were {} summed into a single feature."),
    ):
        if setting != "no":
            sentences.append(step.replace("{} ", "optionally " if setting == "both" else ""))
    names = [
        _CLASSIFIERS.get(name, CLASSIFIERS[name].label)
        for name in sorted(classifiers, key=PICKS_OWN_GENES.__contains__)
    ]
    return " ".join([*sentences, f"The classifier{'s were' if len(names) > 1 else ' was'} {listed(names)}."])


def _inner(findings: Findings) -> str:
    options, n_candidates = findings.result.options, len(findings.result.candidates)
    if n_candidates == 1:
        return ""
    unit = "group" if findings.dataset.groups else "sample"
    scheme = {
        "loo": f"leave-one-{unit}-out cross-validation",
        "kfold": f"stratified {options.folds}-fold cross-validation ({counted(options.repeats or 1, 'repeat')})",
        "bootstrap": f"the .632+ bootstrap ({options.bootstraps} resamples)",
    }[options.inner or ""]
    rule = _SELECTIONS[options.selection or ""].format(metric=findings.metric)
    return f"The {n_candidates:,} candidates were scored by {scheme}, and {rule}."


def _outer(findings: Findings) -> str:
    text = (
        f"The error of the whole procedure was estimated by {findings.result.method}; whatever is learnt from the "
        "samples, gene selection included, was learnt from the training part of each split alone."
    )
    if findings.result.options.genes:
        text += " The supplied list is the exception: the estimate is optimistic if it was chosen on these samples."
    return text


def _outcome(findings: Findings) -> str:
    result, headline = findings.result, findings.result.headline()
    text = (
        f"The chosen predictor was {findings.describe(result.best.candidate)}. The estimated {findings.metric} "
        f"{'(the mean of the per-class errors) ' if findings.is_balanced else ''}was {percent(headline.estimate)} "
        f"(95% interval {percent(headline.low)} to {percent(headline.high)}), against {percent(headline.baseline)} "
        f"for always calling {'one' if findings.is_balanced else 'the largest'} class."
    )
    if result.saved != result.best.candidate:
        text += f" The predictor that was saved, {findings.describe(result.saved)}, was picked by the user instead."
    return text


def _permutations(findings: Findings) -> str:
    result = findings.result
    if result.permutation_p is None:
        return ""
    labels = counted(len(result.permutation_errors), "permutation") + " of the class labels"
    within = ", respecting the groups," if findings.dataset.groups else ""
    return f"Repeating the whole search on {labels}{within} gave p = {p_value(result.permutation_p)}."


def _enrichment(findings: Findings) -> str:
    enrichment = findings.enrichment
    if not enrichment.terms:
        return ""
    top = "top " if len(findings.tested_genes) < len(findings.signature) else ""
    return (
        f"The signature's {top}{counted(enrichment.n_signature, 'gene')} "
        f"{'(after collapsing probes) ' if findings.annotation.gene_map else ''}were compared with the other "
        f"{enrichment.n_measured - enrichment.n_signature:,} measured genes "
        f"{'that had an annotation ' if findings.annotation.is_genome_wide else ''}by one-sided Fisher's exact tests "
        f"with Benjamini-Hochberg correction, over {counted(len(enrichment.terms), 'term')} of "
        f"{findings.annotation.description}."
    )
