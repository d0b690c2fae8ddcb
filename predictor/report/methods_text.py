"""The start of the methods paragraph, written from the options that ran, and the references. Sections add to it."""

import numpy as np

import predictor
from predictor.methods import CLASSIFIERS, OWN, PICKS_OWN_GENES, RANKERS
from predictor.report.candidate_order import grid_of
from predictor.report.findings import Findings
from predictor.report.phrases import counted, listed, percent, with_interval
from predictor.report.study_text import roles, values_phrase

_SELECTIONS = {
    "fewest-genes": "the one with the lowest {metric} was chosen, with ties going to the fewest genes",
    "smooth": "the one with the lowest smoothed {metric} (a logistic function of each call's margin, less a fixed "
    "allowance that favours larger gene sets) was chosen",
}


def methods_paragraph(findings: Findings) -> str:
    parts = (_data, _sample_table, _grid, _inner, _outer, _outcome)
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
        "Journal of the American Statistical Association 92, 548-560.": options.inner_scheme.is_bootstrap,
        "Tsamardinos et al. (2018). Bootstrapping the out-of-sample predictions for efficient and accurate "
        "cross-validation. Machine Learning 107, 1895-1922.": not options.outer_scheme.refits,
        "Geman et al. (2004). Classifying gene expression profiles from pairwise mRNA comparisons. Statistical "
        "Applications in Genetics and Molecular Biology 3, article 19.": findings.result.portable is not None,
    }
    return [reference for reference, applies in cited.items() if applies]


def _data(findings: Findings) -> str:
    dataset = findings.dataset
    result = findings.result
    classes = ", ".join(f"{size:,} {name}" for name, size in dataset.class_sizes.items())
    text = (
        f"A class predictor was built with Prophet {predictor.__version__} (prophet-web; seed {result.options.seed}) "
        f"from {counted(len(dataset.samples), 'sample')} ({classes}) and {counted(result.n_genes, 'gene')}. "
        f"The data were {values_phrase(dataset, result.options.transform)}."
    )
    if floors := dataset.floors(result.options.transform):
        text += f" In {counted(len(floors), 'gene')}, a gap meant not detected, and took a fixed low value."
    if np.isnan(findings.values).any():
        text += (
            " Genes missing in over half of the samples were dropped, and other gaps took the gene's mean in the "
            "training part of each split."
        )
    return text


def _sample_table(findings: Findings) -> str:
    dataset = findings.dataset
    sentences = []
    if used := roles(dataset):
        columns = (f"{role.lower()} “{name}”" for role, names in used.items() for name in names)
        sentences.append(f"The sample table's columns served as {listed(columns)}.")
    if dataset.groups:
        sentences.append(
            f"The samples formed {len(set(dataset.groups)):,} groups, each kept on one side of every split."
        )
    if dataset.cohort_names:
        sentences.append(
            f"They came from {counted(len(dataset.cohort_names), 'cohort')}, whose levels and spreads were matched "
            "gene by gene, within the classes, in the training part of each split."
        )
    return " ".join(sentences)


def _grid(findings: Findings) -> str:
    options = findings.result.options
    candidates = grid_of(findings.result)
    rankers = dict.fromkeys(candidate.ranker for candidate in candidates)
    classifiers = dict.fromkeys(candidate.classifier for candidate in candidates)
    sizes = sorted({candidate.n_genes for candidate in candidates if candidate.ranker != "given"})
    ranked = [RANKERS[name].description for name in rankers if name not in (OWN, "given")]
    sentences = []
    if ranked:
        sentences.append(f"Genes were ranked by {listed(ranked)}.")
    if sizes:
        sentences.append(f"Signatures of up to {listed(sizes)} genes were tried.")
    if options.panel_size:
        sentences.append(f"The assay was to measure at most {options.panel_size} genes, reference genes included.")
    if options.genes:
        sentences.append(_given_list(findings))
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
    names = [CLASSIFIERS[name].description for name in sorted(classifiers, key=PICKS_OWN_GENES.__contains__)]
    return " ".join([*sentences, f"The classifier{'s were' if len(names) > 1 else ' was'} {listed(names)}."])


def _given_list(findings: Findings) -> str:
    result = findings.result
    supplied = f"A list of {counted(len(result.options.genes), 'gene')} was supplied"
    used = [len(result.candidate_genes[at]) for at, item in enumerate(grid_of(result)) if item.ranker == "given"]
    if not used:
        return f"{supplied} to choose from."
    if max(used) == len(result.options.genes):
        return f"{supplied} and used whole."
    return f"{supplied}, of which {max(used):,} {'was' if max(used) == 1 else 'were'} measured and used."


def _inner(findings: Findings) -> str:
    options = findings.result.options
    dataset = findings.dataset
    n_candidates = len(grid_of(findings.result))
    if n_candidates == 1:
        return ""
    scheme = options.inner_scheme.phrase(options, int(dataset.units.max()) + 1, bool(dataset.groups))
    rule = _SELECTIONS[options.selection or ""].format(metric=findings.metric)
    return f"The {n_candidates:,} candidates were scored by {scheme}, and {rule}."


def _outer(findings: Findings) -> str:
    text = (
        f"The error of the whole procedure was estimated by {findings.result.method}; whatever is learnt from the "
        "samples, gene selection included, was learnt from the training part of each split alone."
    )
    if not findings.result.options.outer_scheme.refits:
        text += " Each sample's shares of calls were sharpened, to allow for the smaller training sets."
    if findings.result.options.genes:
        text += " The supplied list is the exception: the estimate is optimistic if it was chosen on these samples."
    return text


def _outcome(findings: Findings) -> str:
    result = findings.result
    headline = result.headline()
    text = (
        f"The chosen predictor was: {findings.describe(result.best.candidate)}. The estimated {findings.metric} "
        f"{'(the mean of the per-class errors) ' if findings.is_balanced else ''}was {with_interval(headline)}, "
        f"against {percent(headline.baseline)} for always calling "
        f"{'one' if findings.is_balanced else 'the largest'} class."
    )
    if result.saved != result.best.candidate:
        text += f" The predictor that was saved, {findings.describe(result.saved)}, was picked by the user instead."
    return text
