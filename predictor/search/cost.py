"""How long a fit takes. It depends only on shapes, so that a plan is the same on every machine."""

from collections import defaultdict

from predictor.candidate import Candidate


def seconds_per_fit(
    candidates: tuple[Candidate, ...], n: float, n_genes: int, n_classes: int, n_queries: float
) -> float:
    """CPU seconds to fit all candidates on `n` distinct samples."""
    sizes = defaultdict(list)
    for candidate in candidates:
        sizes[candidate._replace(n_genes=0)].append(1 if candidate.add else candidate.n_genes)
    return 1e-9 * (
        n * n_genes * 0.3
        + sum(n * 300 * len(counts) * (300 if c.classifier == "forest" else 1) for c, counts in sizes.items())
    )
