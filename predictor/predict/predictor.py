"""A predictor: a fitted model, with what it takes to check new samples against its training data."""

import json
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from predictor import __version__
from predictor.biology.ids import GeneMap
from predictor.errors import InputError
from predictor.fitting.model import Model
from predictor.messages import error_at, reading
from predictor.options import SPECS
from predictor.predict import fields
from predictor.predict.calling import call_samples
from predictor.predict.fingerprints import Fingerprints
from predictor.predict.novelty import Novelty
from predictor.predict.prediction import Prediction
from predictor.predict.reference import Reference
from predictor.predict.scale import Scale
from predictor.predict.whole_list import WholeList
from predictor.predict_options import PredictOptions
from predictor.read import Table, limits, read_table
from predictor.read.text import Source, read_text
from predictor.transforms import NEEDS_ALL_GENES

FORMAT = 1
_KIND = "prophet-predictor"
_MOST_VALUES = 15_000_000
_LARGEST_SLOPE = 30  # beyond this, a probability could round to 1


@dataclass(frozen=True, eq=False)
class Predictor:
    model: Model
    transform: str
    positive: str | None
    slope: float  # of the calibration
    sums_repeats: bool  # else rows with one id are averaged
    whole_list: WholeList | None
    reference: Reference
    scale: Scale
    novelty: Novelty
    fingerprints: Fingerprints

    @property
    def genes(self) -> tuple[str, ...]:
        """Every gene that it looks for in a new file. Those that decide the call are `model.genes`."""
        return (self.whole_list or self.reference).genes

    @property
    def holds_training_values(self) -> bool:
        return self.model.candidate.holds_training_values

    def predict(self, table: Table, *, gene_map: GeneMap | None = None, **options: Any) -> Prediction:
        """Call each sample. An `InputError` that a keyword overrides has that keyword as its `field`."""
        chosen = PredictOptions.parse(options)
        return call_samples(self, table, chosen.class_column, chosen.allow_missing_genes, chosen.allow_other_scale)

    def predict_file(
        self,
        data: Source,
        labels: Source | None = None,
        options: PredictOptions | None = None,
        gene_map: GeneMap | None = None,
        **reading: Any,
    ) -> Prediction:
        """Read a file and call its samples. `reading` is for `read_table`: `data_name`, `labels_name` and `tick`."""
        options = options or PredictOptions()
        reading |= {name: getattr(options, name) for name, spec in options.specs().items() if spec.section == "reading"}
        table = read_table(data, labels, class_column=options.class_column, genes=self.genes, **reading)
        return self.predict(table, gene_map=gene_map, **options.to_dict())

    def save(self, path: Source) -> None:
        entries = (
            f"{json.dumps(key)}: {json.dumps(value, allow_nan=False, separators=(',', ':'))}"
            for key, value in self.to_dict().items()
        )
        Path(path).write_text("{\n" + ",\n".join(entries) + "\n}\n", encoding="ascii")

    @classmethod
    def load(cls, path: Source, name: str | None = None) -> "Predictor":
        with reading(name or Path(path).name, "predictor"):
            return cls.from_dict(_parse(read_text(path, limits.MAX_PREDICTOR_BYTES)))

    def to_dict(self) -> dict[str, Any]:
        return {
            "format": FORMAT,
            "kind": _KIND,
            "version": __version__,
            "transform": self.transform,
            "positive": self.positive,
            "slope": self.slope,
            "sums_repeats": self.sums_repeats,
            "model": self.model.to_dict(),
            "scale": self.scale.to_dict(),
            "reference": self.reference.to_dict(),
            "novelty": self.novelty.to_dict(),
            "fingerprints": self.fingerprints.to_dict(),
            "whole_list": self.whole_list and self.whole_list.to_dict(),
        }

    @classmethod
    def from_dict(cls, data: Any) -> "Predictor":
        _check_format(data)
        model, transform = Model.from_dict(fields.get(data, "model", dict)), fields.get(data, "transform", str)
        fields.require(
            transform != "auto" and transform in (SPECS["transform"].choices or ()), "its transform is unknown"
        )
        is_named = len(model.classes) <= limits.MAX_CLASSES and all(map(fields.is_name, model.classes))
        fields.require(is_named, "its classes are impossible")
        positive = fields.get(data, "positive", str, type(None))
        fields.require(
            positive in (model.classes if len(model.classes) == 2 else (None,)), "its positive class is wrong"
        )
        reference = Reference.from_dict(fields.get(data, "reference", dict))
        fields.require(reference.genes and reference.genes[: len(model.genes)] == model.genes, "its genes disagree")
        whole_list = WholeList.from_dict(fields.get(data, "whole_list", dict)) if transform in NEEDS_ALL_GENES else None
        fields.require(not whole_list or set(whole_list.genes).issuperset(reference.genes), "its genes disagree")
        return cls(
            model,
            transform,
            positive,
            fields.number(data, "slope", 1e-6, _LARGEST_SLOPE),
            fields.get(data, "sums_repeats", bool),
            whole_list,
            reference,
            Scale.from_dict(fields.get(data, "scale", dict)),
            Novelty.from_dict(fields.get(data, "novelty", dict), len(model.classes), len(reference.genes)),
            Fingerprints.from_dict(fields.get(data, "fingerprints", dict), len(reference.genes)),
        )


def _parse(text: str) -> Any:
    if not text.lstrip().startswith("{"):
        raise _not_a_predictor()
    # Parsed, a value takes many times the memory of its text.
    if text.count(",") > _MOST_VALUES or sum(map(text.count, '[{"')) > _MOST_VALUES / 5:
        raise InputError(f"the predictor holds more than {_MOST_VALUES:,} values, which is the limit.")
    try:
        return json.loads(text)
    except json.JSONDecodeError as error:
        raise error_at(error.lineno, error.colno - 1, f"the predictor is damaged or cut short ({error.msg}).") from None
    except (ValueError, RecursionError):  # a number or a nesting beyond what Python parses
        raise _not_a_predictor() from None


def _check_format(data: Any) -> None:
    version = data.get("format") if isinstance(data, dict) else None
    if type(version) is int and version > FORMAT:
        raise InputError(
            f"the predictor has format {str(version)[:20]}, from a newer Prophet. This one ({__version__}) reads "
            f"format {FORMAT}. Upgrade Prophet to use it."
        )
    if version is None or data.get("kind") != _KIND:
        raise _not_a_predictor()
    fields.require(type(version) is int and version == FORMAT, "its format is unknown")


def _not_a_predictor() -> InputError:
    return InputError("this is not a Prophet predictor. Use the file predictor.json from a finished search.")
