"""What a predictor consists of, and how it is written to and read from `predictor.json`."""

import json
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, Self

import msgspec
from msgspec import Meta

from predictor import __version__, stored
from predictor.data_types import DATA_TYPES
from predictor.errors import InputError
from predictor.fitting.model import Model
from predictor.messages import error_at, reading
from predictor.methods import CLASSIFIERS
from predictor.metrics import METRICS
from predictor.predict.alignment import Alignment
from predictor.predict.clinical import Covariates
from predictor.predict.fingerprints import Fingerprints
from predictor.predict.novelty import Novelty
from predictor.predict.profile import Profile
from predictor.predict.reference import Reference
from predictor.predict.scale import Scale
from predictor.predict.whole_list import WholeList
from predictor.read import limits
from predictor.read.text import Source, read_text
from predictor.transforms import TRANSFORMS, needs_all_genes

if TYPE_CHECKING:
    StoredModel = Model
else:
    StoredModel = Any  # a model reads and writes itself, so msgspec is to pass it by

FORMAT = 2
_KIND = "prophet-predictor"
_MOST_VALUES = 15_000_000  # written as text
_LARGEST_SLOPE = 30  # beyond this, a probability could round to 1

# Format 1 described the training data in words.
_TYPES_OF_FORMAT_1 = {"raw counts": "counts", "log-scale values": "log", "small whole numbers": "log"}


@dataclass(frozen=True)
class Headline:
    """The error that the search reported for this predictor."""

    metric: str
    estimate: stored.Share
    low: stored.Share
    high: stored.Share
    baseline: stored.Share

    def __post_init__(self) -> None:
        stored.require(self.metric in METRICS, "its metric is unknown")


@dataclass(frozen=True, eq=False, kw_only=True)
class Parts:
    # From a file to the values that are checked. In an aligned predictor, these describe the aligned cohort.
    data_type: str
    transform: str
    reference_genes: tuple[stored.Name, ...] = ()
    sums_repeats: bool  # else rows with one id are averaged
    reads_gap_codes: bool = True
    floors: dict[str, stored.Number] = field(default_factory=dict)  # for the genes whose gaps mean "not detected"
    gene_map: dict[str, stored.Name] = field(default_factory=dict)  # for its own probes
    whole_list: WholeList | None
    reference: Reference
    scale: Scale
    novelty: Novelty
    fingerprints: Fingerprints

    # From those values to a call.
    profile: Profile | None = None  # None in format 1
    alignment: Alignment | None = None
    model: StoredModel
    covariates: Covariates | None = None
    positive: str | None
    threshold: stored.Number | None = None
    slope: Annotated[float, Meta(ge=1e-6, le=_LARGEST_SLOPE)]  # of the calibration
    headline: Headline | None = None  # None in format 1

    def __post_init__(self) -> None:
        if not isinstance(self.model, Model):
            object.__setattr__(self, "model", Model.from_dict(self.model))
        stored.require(self.data_type in DATA_TYPES, "its kind of data is unknown")
        stored.require(self.transform in TRANSFORMS, "its transform is unknown")
        self._check_classes()
        self._check_genes()

    @property
    def signature(self) -> tuple[str, ...]:
        """The genes that decide a call, by the ids that a new file should have."""
        return self.reference.genes if self.alignment else self.model.genes

    @property
    def takes_readings(self) -> bool:
        """Whether the model gets its own genes' values as read, with no transform."""
        return self.model.data_type is not None and not self.alignment

    @property
    def takes_any_scale(self) -> bool:
        return self.takes_readings and takes_any_scale(self.model)

    @property
    def measured_genes(self) -> tuple[str, ...]:
        """The genes that the transform and the checks read."""
        if self.whole_list:
            return self.whole_list.genes
        return tuple(dict.fromkeys((*self.reference.genes, *self.reference_genes)))

    @property
    def class_shares(self) -> tuple[float, ...]:
        """Among the training samples."""
        return tuple(self.model.fallback.tolist())

    @property
    def holds_training_values(self) -> bool:
        return self.model.candidate.holds_training_values

    def to_dict(self) -> dict[str, Any]:
        header = {"format": FORMAT, "kind": _KIND, "version": __version__}
        return header | stored.dump(vars(self) | {"model": None}) | {"model": self.model.to_dict()}

    @classmethod
    def from_dict(cls, data: Any) -> Self:
        version = _check_format(data)
        return stored.parse(_upgraded(data) if version == 1 else data, cls)

    def to_json(self) -> bytes:
        """One line for each part."""
        lines = [b'"%s": %s' % (key.encode(), msgspec.json.encode(part)) for key, part in self.to_dict().items()]
        text = b"{\n" + b",\n".join(lines) + b"\n}\n"
        if len(text) > limits.MAX_PREDICTOR_BYTES or _is_too_large(text):
            raise InputError("This predictor would be too large to load again. Choose fewer genes.", "sizes")
        return text

    def save(self, path: Source) -> None:
        Path(path).write_bytes(self.to_json())

    @classmethod
    def load(cls, path: Source, name: str | None = None) -> Self:
        with reading(name or Path(path).name, "predictor"):
            return cls.from_dict(_parse(read_text(path, limits.MAX_PREDICTOR_BYTES)))

    def _check_classes(self) -> None:
        classes = self.model.classes
        stored.require(len(classes) <= limits.MAX_CLASSES, "it has too many classes")
        stored.require(self.positive in (classes if len(classes) == 2 else (None,)), "its positive class is wrong")
        stored.require(self.threshold is None or self.positive, "its threshold needs two classes")
        by_class: tuple[Any, ...] = (
            self.novelty.centres,
            self.profile and self.profile.centres,
            self.alignment and self.alignment.mix,
            self.covariates and self.covariates.intercepts,
        )
        stored.require(all(part is None or len(part) == len(classes) for part in by_class), "its classes disagree")

    def _check_genes(self) -> None:
        genes = self.reference.genes
        needs_all = not self.takes_readings and needs_all_genes(self.transform, bool(self.reference_genes))
        stored.require((self.whole_list is not None) == needs_all, "its 'whole_list' does not fit its transform")
        agreements: list[object] = [
            genes and genes[: len(self.signature)] == self.signature,
            len(self.novelty.middle) == len(genes),
            set(self.measured_genes).issuperset((*genes, *self.reference_genes)),
            not self.profile or self.profile.genes[: len(self.model.genes)] == self.model.genes,
            not self.takes_readings or not self.model.genes or genes == self.model.genes,
        ]
        if self.alignment:
            agreements.append(self.profile and max(self.alignment.genes) < len(self.profile.genes))
            agreements.append(max(map(max, self.alignment.sources)) < len(genes))
        if self.covariates:
            stored.require_shape((len(self.covariates.removed), len(self.model.genes)), self.covariates.slopes)
        stored.require(all(agreements), "its genes disagree")
        fit = all(max(band.genes) < len(genes) for band in self.fingerprints.bands)
        stored.require(fit, "a fingerprint does not fit its genes")


def takes_any_scale(model: Model) -> bool:
    return CLASSIFIERS[model.candidate.classifier].takes_any_scale


def _is_too_large(text: bytes) -> bool:
    """Parsed, a value takes many times the memory of its text."""
    return text.count(b",") > _MOST_VALUES or sum(map(text.count, b'[{"')) > _MOST_VALUES / 5


def _parse(text: str) -> Any:
    if not text.lstrip().startswith("{"):
        raise _not_a_predictor()
    if _is_too_large(text.encode(errors="replace")):
        raise InputError(f"the predictor holds more than {_MOST_VALUES:,} values, which is the limit.")
    try:
        return json.loads(text)
    except json.JSONDecodeError as error:
        raise error_at(error.lineno, error.colno - 1, f"the predictor is damaged or cut short ({error.msg}).") from None
    except ValueError, RecursionError:  # a number or a nesting beyond what Python parses
        raise _not_a_predictor() from None


def _check_format(data: Any) -> int:
    version = data.get("format") if isinstance(data, dict) else None
    if type(version) is int and version > FORMAT:
        raise InputError(
            f"the predictor has format {str(version)[:20]}, from a newer Prophet. This one ({__version__}) reads "
            f"formats up to {FORMAT}. Upgrade Prophet to use it."
        )
    if version is None or data.get("kind") != _KIND:
        raise _not_a_predictor()
    if type(version) is not int or version < 1:
        raise stored.damaged("its format is unknown")
    return version


def _upgraded(data: dict[str, Any]) -> dict[str, Any]:
    scale = data.get("scale")
    name = str(scale.get("name")) if isinstance(scale, dict) else ""
    return data | {"data_type": _TYPES_OF_FORMAT_1.get(name, "intensities"), "reads_gap_codes": False}


def _not_a_predictor() -> InputError:
    return InputError("this is not a Prophet predictor. Use the file predictor.json from a finished search.")
