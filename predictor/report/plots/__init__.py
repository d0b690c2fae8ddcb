"""The plots, one a file. Each `draw` returns a figure, and must be called through `canvas.render`."""

from predictor.report.plots.pca import pca_svg

__all__ = ["pca_svg"]
