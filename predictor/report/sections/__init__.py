"""The sections of a result, in the order of the page. A new one is a module, a template and a line here."""

from predictor.report.findings import Findings
from predictor.report.sections.added_value import AddedValue
from predictor.report.sections.answer import Answer
from predictor.report.sections.base import Section
from predictor.report.sections.cohorts import Cohorts
from predictor.report.sections.evidence import Evidence
from predictor.report.sections.genes import Genes
from predictor.report.sections.learning_curve import LearningCurve
from predictor.report.sections.meaning import Meaning
from predictor.report.sections.panel import Panel
from predictor.report.sections.portable import Portable
from predictor.report.sections.search import Search
from predictor.report.sections.threshold import Threshold
from predictor.report.sections.use import Use

SECTIONS: tuple[type[Section], ...] = (
    Answer,
    Cohorts,
    AddedValue,
    Threshold,
    Evidence,
    LearningCurve,
    Genes,
    Panel,
    Portable,
    Meaning,
    Use,
    Search,
)

FILE_NOTES = {name: note for section in SECTIONS for name, note in section.file_notes.items()}
PLOT_FILES = tuple(
    f"plots/{name}.{ending}" for section in SECTIONS for name in section.plot_names for ending in ("svg", "png")
)


def sections_of(findings: Findings) -> list[Section]:
    """Every section, whether it applies or not."""
    return [section(findings) for section in SECTIONS]
