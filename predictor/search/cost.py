"""How long a fit takes, fitted to timings on one core of a current server (`python -m benchmarks.speed methods`).

It depends on shapes alone, so a plan is the same on every machine. All figures are nanoseconds.
"""

from collections.abc import Callable
from typing import NamedTuple

from predictor.fitting.grid import Grid
from predictor.methods import OWN


class Shape(NamedTuple):
    n_all: int  # samples in the matrix
    n: float  # distinct samples in a training part
    n_queries: float
    n_genes: int
    n_classes: int
    has_gaps: bool

    @property
    def pass_cost(self) -> float:
        """Of reading every training value once, which is slower once the matrix outgrows the processor's cache."""
        return self.n * self.n_genes * (0.2 if self.n_all * self.n_genes < 2e6 else 0.3)


def seconds_per_fit(grid: Grid, shape: Shape) -> float:
    """CPU seconds to fit all the candidates on one training part."""
    total = 40_000 + shape.pass_cost + 3 * shape.n_genes * shape.n_classes
    total += 1.5 * shape.n_all * shape.n_genes * shape.has_gaps
    total += sum(_ranking(ranker, shape) for ranker in {gene_list.ranker for gene_list in grid.gene_lists})
    for gene_list in grid.gene_lists:
        sizes = gene_list.sizes.tolist()
        total += 25_000 + 2 * shape.n_genes + shape.n_all * sizes[-1] * 3
        total += 17 * shape.n_all * sizes[-1] * any(candidate.discretise for candidate, _ in gene_list.procedures)
        for candidate, _ in gene_list.procedures:
            cost = _CLASSIFIERS.get(candidate.classifier, _centroids)
            total += len(sizes) * (25_000 + cost(shape, [1])) if candidate.add else 8_000 + cost(shape, sizes)
    return total * 1e-9


def _ranking(ranker: str, shape: Shape) -> float:
    per_gene = {
        OWN: 0,
        "t-test": 3.5 * shape.n_classes**2,
        "wilcoxon": 2 if shape.n_queries <= 2 and not shape.has_gaps else shape.n_all * (1.5 + shape.has_gaps),
        "info-gain": shape.n_all * (9 + shape.n_classes / 2),
    }
    return per_gene.get(ranker, 3) * shape.n_genes


def _centroids(shape: Shape, sizes: list[int]) -> float:
    return sum(sizes) * shape.n_classes * (4 + shape.n_queries / 2 + shape.n_classes / 2)


def _knn(shape: Shape, sizes: list[int]) -> float:
    return shape.n_queries * shape.n * (0.5 * sizes[-1] + 3 * len(sizes))


def _som(shape: Shape, sizes: list[int]) -> float:
    units = max(9, 2.5 * shape.n_classes)
    return len(sizes) * (3000 + 60 * shape.n) + 0.3 * sum(sizes) * units * (shape.n + 2 * units)


def _svm(shape: Shape, sizes: list[int]) -> float:
    return 0.025 * shape.n_all * shape.n * sizes[-1] + len(sizes) * (2500 * shape.n_classes + 3.5 * shape.n**2)


def _ridge(shape: Shape, sizes: list[int]) -> float:
    sides = [min(size, shape.n) for size in sizes]  # of the matrix factored
    solving = sum(50_000 + side**2 * (8 + 0.008 * shape.n) for side in sides)
    return solving + shape.n * sizes[-1] * (1.5 + 0.007 * sides[-1]) + sum(sizes) * shape.n_classes**2


def _forest(shape: Shape, sizes: list[int]) -> float:
    if sizes == [1]:
        return 30_000 + 12 * shape.n * shape.n_queries
    growing = 1400 * shape.n**1.5 * (shape.n_classes / 2) ** 0.8 * min(0.35 + shape.n_queries / 15, 1)
    return growing * sum(0.65 + size**0.5 / 14 for size in sizes)


def _elastic_net(shape: Shape, sizes: list[int]) -> float:
    rows = shape.n_classes if shape.n_classes > 2 else 1
    followed = min(sizes[-1] / (shape.n * rows**0.5), 1) ** 0.5  # of the path
    shortlist = shape.n * min(shape.n + 100, shape.n_genes)
    scans = 4 * (shape.pass_cost * (0.6 + 0.3 * rows) + 5 * shape.n_genes)
    return 30_000 * len(sizes) + followed * (scans + 12 * shortlist + 16 * rows * (15_000 + 0.5 * shortlist))


def _pairs(shape: Shape, sizes: list[int]) -> float:
    shortlist = min(500, shape.n_genes)
    choosing = 25 * shape.n_genes * (shape.n_classes - 1) + shape.n * shortlist * (18 + 0.015 * min(shape.n, shortlist))
    return 700_000 + choosing + len(sizes) * (100_000 + 3000 * shape.n_queries * shape.n_classes)


def _panel(shape: Shape, sizes: list[int]) -> float:
    shortlist = min(max(100, 2 * sizes[-1]) + 20, shape.n_genes)
    choosing = shortlist * (25 * shape.n + sizes[-1] * (0.25 * shortlist + 3 * shape.n_classes**2))
    return 300_000 + 15 * shape.n_genes + choosing + 70_000 * len(sizes)


_CLASSIFIERS: dict[str, Callable[[Shape, list[int]], float]] = {
    "knn": _knn,
    "som": _som,
    "svm-linear": _svm,
    "svm-rbf": _svm,
    "ridge": _ridge,
    "forest": _forest,
    "elastic-net": _elastic_net,
    "pairs": _pairs,
    "panel": _panel,
}
