"""Made-up values in the shapes that instruments and programs write. Each must give the same plain matrix."""

import gzip
import io
import zipfile

import numpy as np
import pytest

from predictor.errors import InputError
from tests.read.layouts import as_text, as_workbook, read

GENES = tuple(f"GN{number}" for number in range(1, 261))
SAMPLES = ("liver_a", "liver_b", "K7", "K12", "wt-1", "wt-2")
CLASSES = ("x", "y") * 3
SHEET = as_text([["", "sample", "class"], *zip(range(1, 7), SAMPLES, CLASSES, strict=True), [7, "elsewhere", "x"]])
_random = np.random.default_rng(0)
VALUES = _random.poisson(_random.lognormal(5, 1, len(GENES)), (len(SAMPLES), len(GENES)))
ROWS = list(zip(GENES, VALUES.T.tolist(), strict=True))
PAIRS = [(sample, gene, int(VALUES[i, j])) for i, sample in enumerate(SAMPLES) for j, gene in enumerate(GENES)]


def each(*patterns):
    return [pattern.format(sample) for pattern in patterns for sample in SAMPLES]


def in_turn(*patterns):
    return [pattern.format(sample) for sample in SAMPLES for pattern in patterns]


def beside(values, *cells):
    return [cell for value in values for cell in (value, *cells)]


def tripled(values):
    return [3 * value + 0.5 for value in values]


TABLES = {
    "MaxQuant": [
        [
            "Protein IDs",
            "Peptide counts (all)",
            "Gene names",
            "Number of proteins",
            *each("Peptides {}"),
            "Score",
            *each("Identification type {}"),
            "Intensity",
            *each("Intensity {}", "LFQ intensity {}", "MS/MS count {}"),
            "Reverse",
            "id",
        ],
        *(
            [
                gene,
                "2;1" if at % 9 else 2,
                f"s{at}",
                1,
                *([2] * 6),
                9.5,
                *(["By MS/MS"] * 6),
                7,
                *tripled(row),
                *row,
                *([1] * 6),
                "",
                at,
            ]
            for at, (gene, row) in enumerate(ROWS)
        ),
        ["REV__GN1", 1, "", *[1] * 8, *[""] * 6, *[5] * 19, "+", 260],
    ],
    "FragPipe": [
        [
            "Protein",
            "Protein ID",
            "Protein Length",
            "Organism",
            "Protein Probability",
            "Combined Spectral Count",
            *each("{} Spectral Count", "{} Total Spectral Count", "{} Intensity", "{} MaxLFQ Intensity"),
            "Others",
        ],
        *([gene, f"Q{gene}", 300, "Mus", 0.9, 4, *[1] * 12, *row, *[0.0] * 6, ""] for gene, row in ROWS),
    ],
    "DIA-NN": [
        ["Protein.Group", "Protein.Names", "Genes", "First.Protein.Description", "N.Sequences", *SAMPLES],
        *([gene, f"{gene}_MOUSE", gene.lower(), "a, b", 1 + len(gene) % 3, *row] for gene, row in ROWS),
    ],
    "Spectronaut": [
        ["PG.ProteinGroups", "PG.Genes", *each("{}.PG.NrOfPrecursors", "{}.PG.Quantity")],
        *([gene, gene.lower(), *[2] * 6, *row] for gene, row in ROWS),
    ],
    "Proteome Discoverer": [
        ["Checked", "Master", "Accession", "Description", "Coverage [%]", *each("Abundance: {}", "Found in: {}")],
        *(["FALSE", "Master Protein", gene, f"about {gene}", 12, *row, *["High"] * 6] for gene, row in ROWS),
    ],
    "GenomeStudio": [
        ["Illumina Inc. GenomeStudio version 1.9"],
        ["Normalization = none"],
        [],
        ["PROBE_ID", "SYMBOL", *in_turn("{}.AVG_Signal", "{}.Detection Pval", "{}.Avg_NBEADS"), "CHROMOSOME"],
        *([gene, "SY", *beside(row, 0.01, 20), "X" if gene == "GN255" else 1] for gene, row in ROWS),
    ],
    "Illumina in GEO": [
        ["ID_REF", *in_turn("{}", "Detection Pval")],
        *([gene, *beside(row, 0.01)] for gene, row in ROWS),
    ],
    "p-values named by sample": [
        ["", *in_turn("{}", "{}_pvalue", "{}_flag")],
        *([gene, *beside(row, 0.01, "P")] for gene, row in ROWS),
    ],
    "one heading after each sample": [
        ["probe", *in_turn("{}", "p")],
        *([gene, *beside(row, 0.01)] for gene, row in ROWS),
    ],
    "Firehose": [
        ["Hybridization REF", *SAMPLES],
        ["gene_id", *["normalized_count"] * 6],
        *([gene, *row] for gene, row in ROWS),
    ],
    "samples above measures": [
        ["", *in_turn("{}", "", "")],
        ["probe", *in_turn("Signal", "Detection", "p-value")],
        *([gene, *beside(row, "P", 0.25)] for gene, row in ROWS),
    ],
    "counts and FPKM": [
        ["gene_id", *each("{}_fpkm", "{}_count"), "gene_name", "gene_start", "gene_end"],
        *([gene, *tripled(row), *row, gene.lower(), 10**7, 10**8] for gene, row in ROWS),
    ],
    "DESeq2 results": [
        ["", "Row.names", "baseMean", "log2FoldChange", "lfcSE", "stat", "pvalue", "padj", *SAMPLES],
        *([at, gene, sum(row) / 6, -1.5, 0.2, at % 5 - 2, 0.1, 0.2, *row] for at, (gene, row) in enumerate(ROWS, 1)),
    ],
    "filtered row numbers": [
        ["", "gene", *SAMPLES],
        *([3 * at + at % 2, gene, *row] for at, (gene, row) in enumerate(ROWS)),
    ],
    "coordinates first": [
        ["#chr", "start", "end", "gene_id", *SAMPLES],
        *([1 + at // 100, 1000 * at, 1000 * at + 500, gene, *row] for at, (gene, row) in enumerate(ROWS)),
    ],
    "nSolver": [
        ["", "", "File Name", *each("20240101_{}.RCC")],
        ["", "", "Sample ID", *SAMPLES],
        ["", "", "Lane ID", *range(1, 7)],
        ["", "", "Binding Density", *[0.45] * 6],
        ["Code Class", "Name", "Accession", *[""] * 6],
        ["Positive", "POS_A", "ERCC_1", *[9000] * 6],
        *(["Endogenous", gene, f"NM_{gene}", *row] for gene, row in ROWS),
    ],
    "classes above the names": [
        ["", *CLASSES],
        ["gene", *SAMPLES],
        ["", *["-"] * 6],
        *([gene, *row] for gene, row in ROWS),
        [],
        ["Counts from the core facility"],
    ],
    "qPCR array": [["Position", "Symbol", *SAMPLES], *([f"A{at}", gene, *row] for at, (gene, row) in enumerate(ROWS))],
    "Olink, wide": [
        ["Project", "NPX Manager 3"],
        ["Panel", *["Made up"] * 264],
        ["Assay", *GENES, "Plate ID", "QC Warning", "QC Deviation from median", "QC Deviation from median"],
        ["Uniprot ID", *(f"Q{gene}" for gene in GENES), "", "", "Inc Ctrl", "Det Ctrl"],
        ["OlinkID", *(f"OID{gene}" for gene in GENES), *[""] * 4],
        ["LOD", *[0.5] * 260, *[""] * 4],
        *([sample, *row, 1, "Pass", 0.01, 0.02] for sample, row in zip(SAMPLES, VALUES.tolist(), strict=True)),
        ["Missing Data freq.", *["5%"] * 260, *[""] * 4],
        ["Normalization", *["Intensity"] * 260, *[""] * 4],
    ],
    "Olink, long": [
        ["SampleID", "Index", "OlinkID", "UniProt", "Assay", "MissingFreq", "Panel", "PlateID", "LOD", "Count", "NPX"],
        *([sample, 1, f"O{gene}", f"Q{gene}", gene, 0.1, "P", "plate", 0.5, 7, value] for sample, gene, value in PAIRS),
    ],
    "QuantStudio": [
        *([f"* Setting {number} = on"] for number in range(40)),
        ["[Results]"],
        ["Well", "Well Position", "Omit", "Sample Name", "Target Name", "Task", "CT", "Ct Mean", "Quantity"],
        *(
            [at, f"A{at}", "false", sample, gene, "UNKNOWN", value + step, value, ""]
            for at, (sample, gene, value) in enumerate(PAIRS)
            for step in (-1, 1)
        ),
        [999, "P24", "false", "", "", "", "", "", ""],
        ["Analysis Type", "Singleplex"],
    ],
    "Bio-Rad": [
        ["", "Well", "Fluor", "Target", "Content", "Sample", "Cq", "Cq Mean"],
        *(["", f"A{at}", "SYBR", gene, "Unkn", sample, value, 0] for at, (sample, gene, value) in enumerate(PAIRS)),
    ],
    "tidyr": [
        ["gene", "name", "value"],
        *([gene, *pair] for gene, row in ROWS for pair in zip(SAMPLES, row, strict=True)),
    ],
    "melted": [
        ["sample", "class", "variable", "value"],
        *([*pair[:2], gene, pair[2]] for gene, row in ROWS for pair in zip(SAMPLES, CLASSES, row, strict=True)),
    ],
    "names after row numbers": [
        ["No", "Sample ID", "Group", *GENES],
        *([at, SAMPLES[at], CLASSES[at], *row] for at, row in enumerate(VALUES.tolist())),
    ],
    "names after classes": [
        ["Diagnosis", "Specimen", "Date", *GENES],
        *([CLASSES[at], SAMPLES[at], f"2024-01-0{at + 1}", *row] for at, row in enumerate(VALUES.tolist())),
    ],
}


def check(table, has_sheet):
    order = [table.samples.index(sample) for sample in SAMPLES if sample in table.samples]
    assert (sorted(table.samples), table.genes) == (sorted(SAMPLES), GENES)
    np.testing.assert_array_equal(table.values[order], VALUES)
    assert not has_sheet or tuple(table.columns["class"][row] for row in order) == CLASSES


@pytest.mark.parametrize("sheet", [SHEET, None], ids=["with a sheet", "alone"])
@pytest.mark.parametrize("separator", ["\t", ","])
@pytest.mark.parametrize("name", TABLES)
def test_an_export(tmp_path, name, separator, sheet):
    check(read(tmp_path, as_text(TABLES[name], separator), sheet), sheet)


@pytest.mark.parametrize("name", ["QuantStudio", "Olink, wide", "nSolver", "classes above the names"])
def test_an_export_as_a_workbook(tmp_path, name):
    check(read(tmp_path, as_workbook(TABLES[name]), SHEET), True)


def per_gene(header, cells, above=(), below=()):
    """The text of one sample's file, from its values."""
    return lambda values: as_text([*header, *above, *map(cells, GENES, values, strict=True), *below])


STAR_ROWS = ["N_unmapped", "N_multimapping", "N_noFeature", "N_ambiguous"]
GDC_HEADER = "gene_id gene_name gene_type unstranded stranded_first stranded_second tpm_unstranded fpkm_unstranded"
# The path of a sample's file, and its text.
FILES = {
    "Salmon": (
        "quants/{}/quant.sf",
        per_gene([["Name", "Length", "EffectiveLength", "TPM", "NumReads"]], lambda g, n: [g, 900, 750.5, n / 7, n]),
    ),
    "kallisto": (
        "{}/abundance.tsv",
        per_gene([["target_id", "length", "eff_length", "est_counts", "tpm"]], lambda g, n: [g, 900, 750.5, n, n / 7]),
    ),
    "RSEM": (
        "{}.genes.results",
        per_gene(
            [["gene_id", "transcript_id(s)", "length", "effective_length", "expected_count", "TPM", "FPKM"]],
            lambda g, n: [g, f"t{g},u{g}", 900.5, 750.5, n, n / 7, n / 9],
        ),
    ),
    "STAR": (
        "star/{}_ReadsPerGene.out.tab",
        per_gene([], lambda g, n: [g, n, 1, n - 1], above=[[name, 9, 9, 9] for name in STAR_ROWS]),
    ),
    "HTSeq": ("{}.htseq.counts.txt.gz", per_gene([], lambda g, n: [g, n], below=[["__no_feature", 9]])),
    "GDC": (
        "0a1b/{}.rna_seq.augmented_star_gene_counts.tsv",
        per_gene(
            [["# gene-model: made up"], GDC_HEADER.split()],
            lambda g, n: [g, g.lower(), "protein_coding", n, 1, 2, n / 7, n / 9],
            above=[[name, "", "", 9, 9, 9, "", ""] for name in STAR_ROWS],
        ),
    ),
    "RCC": (
        "{}.RCC",
        lambda values: (
            "<Header>\nFileVersion,1.7\n</Header>\n\n<Code_Summary>\nCodeClass,Name,Accession,Count\n"
            + "".join(f"Endogenous,{gene},NM_{gene},{value}\n" for gene, value in zip(GENES, values, strict=True))
            + "Negative,NEG_A(0),ERCC_1,3\n</Code_Summary>\n\n<Messages>\n</Messages>\n"
        ),
    ),
}


def zipped(files):
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, text in files.items():
            archive.writestr(name, gzip.compress(text.encode()) if name.endswith(".gz") else text)
    return file.getvalue()


def files_of(program):
    path, text = FILES[program]
    return {path.format(sample): text(row) for sample, row in zip(SAMPLES, VALUES.tolist(), strict=True)}


@pytest.mark.parametrize("sheet", [SHEET, None], ids=["with a sheet", "alone"])
@pytest.mark.parametrize("program", FILES)
def test_a_zip_of_one_file_for_each_sample(tmp_path, program, sheet):
    others = {"MANIFEST.txt": "id\tfilename\tsize\na\tb\t3\n", "K7/run_info.json": "{}", "samples.csv": SHEET}
    check(read(tmp_path, zipped(files_of(program) | others), sheet), sheet)


@pytest.mark.parametrize("program", FILES)
def test_a_lone_file_is_one_sample(tmp_path, program):
    table = read(tmp_path, FILES[program][1](VALUES[0].tolist()))
    assert table.genes == GENES
    np.testing.assert_array_equal(table.values, VALUES[:1])


def test_genes_come_before_transcripts_and_counts_before_fpkm(tmp_path):
    rsem = files_of("RSEM")
    isoforms = {name.replace("genes", "isoforms"): text.replace("GN", "TX") for name, text in rsem.items()}
    check(read(tmp_path, zipped(isoforms | rsem)), False)
    counts = files_of("HTSeq")
    fpkm = {name.replace("htseq.counts", "FPKM"): text.replace("\n", ".5\n") for name, text in counts.items()}
    check(read(tmp_path, zipped(fpkm | counts)), False)


def test_a_sheet_may_name_the_folders_or_the_files(tmp_path):
    files = {f"id{at}x/{name.partition('/')[2]}": text for at, (name, text) in enumerate(files_of("GDC").items())}
    for part in (0, 1):
        sheet = as_text([["File", "class"], *zip((name.split("/")[part] for name in files), CLASSES, strict=True)])
        assert read(tmp_path, zipped(files), sheet).columns["class"] == CLASSES


def test_files_are_joined_by_gene_and_a_short_one_is_reported(tmp_path):
    table = read(tmp_path, zipped({"a.txt": "g\t1\nh\t2\ni\t3\n", "b.txt": "i\t6\ng\t4\n"}))
    np.testing.assert_array_equal(table.values, [[1, 2, 3], [4, np.nan, 6]])
    assert "'b.txt'" in table.warnings[0]


def test_a_broken_file_in_a_zip_is_named_and_can_be_ignored(tmp_path):
    files = files_of("Salmon")
    files["quants/K7/quant.sf"] += "GN999\t1\t2\n"
    with pytest.raises(InputError, match=r"quants/K7/quant\.sf.*line 262.*too short"):
        read(tmp_path, zipped(files))
    assert len(read(tmp_path, zipped(files), ignore=["K7"]).samples) == 5


def test_two_matrices_in_a_zip_are_refused(tmp_path):
    with pytest.raises(InputError, match="one matrix, or one file for each sample"):
        read(tmp_path, zipped(dict.fromkeys(["a.txt", "b.txt"], as_text(TABLES["filtered row numbers"]))))


@pytest.mark.parametrize("content", [as_text(TABLES["counts and FPKM"]), zipped(files_of("RSEM"))], ids=["wide", "zip"])
def test_another_measure_can_be_chosen(tmp_path, content):
    table = read(tmp_path, content, value_column="FPKM")
    assert table.preview["chosen"]["value_column"].lower() == "fpkm" and (table.values % 1).any()
    with pytest.raises(InputError, match="no measure 'beads'") as caught:
        read(tmp_path, content, value_column="beads")
    assert len(caught.value.preview["choices"]["value_column"]) > 1


@pytest.mark.parametrize(
    "names",
    [
        ("P1_pre", "P1_post", "P2_pre", "P2_post", "P3_pre", "P3_post"),
        ("CT_1", "CT_2", "CT_3", "KO_1", "KO_2", "KO_3"),
        ("signal_1", "signal_2", "signal_3", "noise_1", "noise_2", "noise_3"),
        ("T1", "T2", "T3", "T4", "T5", "pool"),
        ("total_1", "total_2", "total_3", "raw_1", "raw_2", "raw_3"),
    ],
)
def test_words_in_the_samples_names_are_no_measures(tmp_path, names):
    text = as_text([["gene", *names], *([gene, *row] for gene, row in ROWS)])
    assert read(tmp_path, text).samples == names
    assert read(tmp_path, text, as_text(zip(names[:3], "xyx", strict=True))).samples == names


def test_a_long_table_whose_names_mix_two_samples_is_refused(tmp_path):
    rows = [[sample, visit, gene, value] for visit in ("pre", "post") for sample, gene, value in PAIRS]
    with pytest.raises(InputError, match=r"does not tell the samples apart.*'visit'"):
        read(tmp_path, as_text([["subject", "visit", "gene", "value"], *rows]))


def test_replicate_wells_are_undetected_only_if_none_was_detected(tmp_path):
    wells = [("a", "g", 20), ("a", "g", "Undetermined"), ("a", "h", "Undetermined"), ("a", "h", "")]
    wells += [("b", "g", 21), ("b", "g", 22)]
    table = read(tmp_path, as_text([["Sample", "Target", "Ct"], *wells]))
    np.testing.assert_array_equal(table.values, [[20, np.nan], [21.5, np.nan]])
    assert table.undetected.tolist() == [[False, True], [False, False]]


def test_numbered_samples_with_calls_after_a_description(tmp_path):
    header = ["Gene Description", "Gene Accession Number", *beside([4, 2, 9, 1, 7, 3], "call")]
    table = read(tmp_path, as_text([header, *([f"about {gene}", gene, *beside(row, "A")] for gene, row in ROWS)]))
    assert (table.samples, table.genes) == (tuple("429173"), GENES)


def test_the_start_of_a_name_joins_before_its_end(tmp_path):
    text = "gene\tS1_S3\tS2_S1\tS3_S2\tS10_S4\ng\t1\t2\t3\t4\n"
    assert read(tmp_path, text, "sample,class\nS1,x\nS2,y\nS3,z\n").columns["class"] == ("x", "y", "z", "")


def test_a_long_table_with_unknown_headings_is_never_one_sample(tmp_path):
    text = as_text([["who", "what", "how much"], *PAIRS])
    check(read(tmp_path, text, SHEET), True)
    with pytest.raises(InputError, match="If it is a long table"):
        read(tmp_path, text, genes=GENES)


def test_a_long_table_with_unknown_measures_asks_for_one(tmp_path):
    text = as_text([["Sample", "Analyte", "FI", "Obs Conc"], *((*pair, 0.5) for pair in PAIRS)])
    with pytest.raises(InputError, match="Choose the values to read from 'FI', 'Obs Conc'"):
        read(tmp_path, text)
    check(read(tmp_path, text, value_column="FI"), False)


def test_a_first_column_of_counts_is_no_id(tmp_path):
    text = as_text([[*"ABCDEFG", "kind"], *([*row[:7], "x"] for row in VALUES.tolist())])
    assert read(tmp_path, text, class_column="kind").genes == tuple("ABCDEFG")
