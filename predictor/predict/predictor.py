"""A predictor: a fitted model, with what it takes to check new samples against its training data."""

from typing import Any

from predictor.biology.ids import GeneMap
from predictor.predict.calling import call_samples
from predictor.predict.parts import Parts
from predictor.predict.prediction import Prediction
from predictor.predict_options import PredictOptions
from predictor.read import Table, read_table
from predictor.read.text import Source


class Predictor(Parts):
    """A saved predictor. Get one from `Predictor.load`, `build_predictor` or an estimator's `predictor_`.

    Examples
    --------
    >>> from predictor import example
    >>> from predictor.options import Options
    >>> from predictor.predict import build_predictor
    >>> from predictor.search import search
    >>> from predictor.study import build_dataset
    >>> dataset = build_dataset(read_table(example.TRAIN))
    >>> predictor = build_predictor(search(dataset, Options(sizes=50)), dataset)
    >>> prediction = predictor.predict_file(example.NEW_SAMPLES)
    >>> prediction.calls == prediction.labels
    True
    """

    @property
    def genes(self) -> tuple[str, ...]:
        """Every gene that it may look for in a new file. Those that the model weighs are `model.genes`."""
        return tuple(dict.fromkeys((*self.measured_genes, *(self.profile.genes if self.profile else ()))))

    def predict(self, table: Table, *, gene_map: GeneMap | None = None, **options: Any) -> Prediction:
        """Call each sample.

        Parameters
        ----------
        table : Table
            The new samples. Labels among its columns serve only the validation.
        gene_map : mapping of probe to gene, optional
            For the ids of the table, of the predictor, or of both.
        **options
            Those of `PredictOptions`, such as `align=True` or `prevalence=0.15`.

        Raises
        ------
        Mismatch
            If the table is on another scale or lacks genes. Its `remedies` say what to do, and a keyword that would
            override it is its `field`.
        """
        return call_samples(self, table, PredictOptions.parse(options), gene_map)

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
        return call_samples(self, table, options, gene_map)
