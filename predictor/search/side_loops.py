"""The searches that run beside the main one, each with an honest error of its own."""

from contextlib import suppress
from dataclasses import replace
from typing import Any

from predictor.errors import InputError
from predictor.methods import PORTABLE_GENES
from predictor.options import Options
from predictor.presets import panel_grid
from predictor.search.loop import Loop

PANEL = "panel"
PORTABLE = "portable"
GENES_ALONE = "genes alone"
CURVE = "curve"  # the start of several names

_LARGEST_PANEL = 20  # genes beyond the reference genes
_CURVE_SHARES = (0.25, 0.4, 0.55, 0.75)


def side_loops(main: Loop) -> dict[str, Loop]:
    options = main.options
    loops = {}
    for name, grid in _small_grids(main).items():
        small = options.beside(**grid)
        # Mixed groups can allow leave-one-out and yet no k-fold. The main search then goes on without the extras.
        with suppress(InputError):
            loops[name] = _checked(main, small)
    if options.covariates:
        loops[GENES_ALONE] = _checked(main, replace(options, covariates=(), operating_point=None))
    if options.learning_curve:
        folded = replace(options, inner="kfold", outer="kfold")
        shares = _CURVE_SHARES if folded == options else (*_CURVE_SHARES, 1.0)
        loops |= {f"{CURVE} {share}": _checked(main, folded, share) for share in shares}
    return loops


def _small_grids(main: Loop) -> dict[str, dict[str, Any]]:
    options = main.options
    n_references = len(main.dataset.reference_genes)
    n_genes = len(main.problem.chooser.given) if options.genes else main.problem.n_usable - n_references
    grids: dict[str, dict[str, Any]] = {}
    if n_genes >= 2 and not options.panel_size:
        grids[PANEL] = panel_grid(_LARGEST_PANEL + n_references, n_references)
    if n_genes >= 2 and options.preset == "standard":
        grids[PORTABLE] = {"classifiers": ("pairs",), "sizes": (PORTABLE_GENES,)}
    return grids


def _checked(main: Loop, options: Options, share: float = 1.0) -> Loop:
    loop = Loop(main.problem.with_options(options), share)
    loop.schedule(0).check()
    return loop
