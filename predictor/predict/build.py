"""From a finished search to its predictor."""

from predictor.biology.ids import GeneMap
from predictor.columnwise import varying_genes
from predictor.dataset import Dataset
from predictor.fitting.blas import one_blas_thread
from predictor.fitting.model import fit_model
from predictor.predict.fingerprints import Fingerprints
from predictor.predict.novelty import Novelty
from predictor.predict.predictor import Predictor
from predictor.predict.reference import Reference
from predictor.predict.scale import Scale
from predictor.predict.whole_list import WholeList
from predictor.result import Result
from predictor.scoring.calibration import calibrate
from predictor.study.scale import describe_scale, sums_repeats
from predictor.transforms import NEEDS_ALL_GENES, is_counts

_OTHER_GENES = 1000


def build_predictor(
    result: Result, dataset: Dataset, candidate_index: int | None = None, gene_map: GeneMap | None = None
) -> Predictor:
    """Fit a candidate on all samples: the one that the search saved, unless another is given."""
    index = result.saved if candidate_index is None else candidate_index
    transform = result.options.transform
    model = fit_model(dataset, result.options, result.candidates[index])
    choice = result.panel if index == result.panel.candidate != result.best.candidate else result.best

    transformed = dataset.transformed(transform)
    places = {gene: place for place, gene in enumerate(dataset.genes)}
    signature = [places[gene] for gene in model.genes]
    chosen = list(dict.fromkeys([*signature, *varying_genes(transformed, _OTHER_GENES).tolist()])) or [0]
    values = transformed.take(chosen, axis=1)
    reference = Reference.fit(tuple(dataset.genes[gene] for gene in chosen), values)
    scale_name = describe_scale(dataset.values, dataset.auto_transform)
    with one_blas_thread():
        novelty = Novelty.fit(values, dataset.y, dataset.units, len(signature))
    return Predictor(
        model=model,
        transform=transform,
        positive=result.options.positive if len(model.classes) == 2 else None,
        slope=calibrate(result, dataset, choice),
        sums_repeats=sums_repeats(dataset.values, transform),
        whole_list=WholeList.fit(dataset, transform) if transform in NEEDS_ALL_GENES else None,
        reference=reference,
        scale=Scale.fit(scale_name, is_counts(dataset.values), reference, values),
        novelty=novelty,
        fingerprints=Fingerprints.fit(reference, values, len(signature)),
    )
