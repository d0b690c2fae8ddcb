"""The plots, one a file. Each `draw` returns a `Drawing`, which `canvas.render` turns into SVG or PNG.

They are laid out here, since importing Matplotlib takes longer than a small search. It only paints the PNGs.
"""

from predictor.report.plots.pca import pca_svg

__all__ = ["pca_svg"]
