"""Repeated patients that no column declares: in the samples' names, or in any column of many small sets."""

import math
import re
from collections import Counter
from collections.abc import Iterator, Sequence

import numpy as np

from predictor.arrays import Ints
from predictor.dataset import SMALLEST_CLASS
from predictor.study.likeness import LARGE_EFFECT, SOME_EFFECT, Likeness, codes_of
from predictor.study.vocabulary import kind_of_name, names_batch

_TCGA = re.compile(r"TCGA[-._][0-9A-Z]{2}[-._][0-9A-Z]{4}", re.IGNORECASE)
_PIECE = re.compile(r"[^\W\d_]+|\d+")
_MOST_PIECES = 12
_MANY_SETS = 6
_SMALL_SET = 6


def patients_in_names(samples: Sequence[str], labels: Sequence[str], likeness: Likeness) -> tuple[str, ...] | None:
    """The part of each name that stands for the patient, as 701 does in 701_1 and 701_2."""
    barcodes = [match[0] if (match := _TCGA.match(sample)) else sample for sample in samples]
    if len(set(barcodes)) < len(samples):
        return tuple(barcodes)
    found: tuple[str, ...] | None = None
    known = np.arange(len(samples))
    for parts, is_start in sorted(_name_parts(samples), key=lambda candidate: -len(set(candidate[0]))):
        sets = codes_of(parts)
        if not _are_many(sets) or not _contains(sets, known) or _batch_word(parts):
            continue
        is_numbered = is_start and all(re.search("[0-9]", part) for part in parts)
        # Too few patients for a search must stop it, but only where the names leave little doubt.
        if _fewest_per_class(sets, labels) < (2 if is_numbered and found is None else SMALLEST_CLASS):
            continue
        if not is_numbered and not _repeats_a_class(sets, labels):
            continue  # tumor_1 and normal_1
        # Stems that end in a letter are as often the rows of a plate, whose wells are a little alike.
        end_in_digits = all(part[-1].isdigit() for part in parts)
        effect = SOME_EFFECT if end_in_digits else LARGE_EFFECT
        is_plain = is_start and end_in_digits and found is None and _is_stem_and_repeat(samples, parts, labels)
        if is_plain or likeness.holds_repeats(sets, known, effect):
            found = parts
            known = sets
    return found


def batches_in_names(samples: Sequence[str]) -> tuple[str, ...] | None:
    """The part of each name that says which run or plate it is from, as in run2_S14."""
    return next((parts for parts, _ in _name_parts(samples) if _batch_word(parts)), None)


def could_be_patients(cells: Sequence[str], labels: Sequence[str]) -> bool:
    """Whether a column holds many sets, which are small or else lie within the classes."""
    sets = codes_of(cells)
    sizes = np.bincount(sets)
    if len(set(cells) - {""}) < _MANY_SETS or not _are_many(sets) or _fewest_per_class(sets, labels) < SMALLEST_CLASS:
        return False
    if sizes.max() > 2 * _SMALL_SET + 2 * np.median(sizes):  # as the zeros of a measurement are
        return False
    return are_small(cells) or len(set(zip(sets.tolist(), labels, strict=True))) == len(sizes)


def are_small(cells: Sequence[str]) -> bool:
    sizes = np.bincount(codes_of(cells))
    return bool(np.mean(sizes[sizes > 1]) <= max(_SMALL_SET, len(cells) / 10))


def follow_the_classes(cells: Sequence[str], labels: Sequence[str]) -> bool:
    """Whether each set lies within one class, in so many sets that it cannot be chance."""
    sets = codes_of(cells)
    n_sets = int(sets.max()) + 1
    is_pure = len(set(zip(sets.tolist(), labels, strict=True))) == n_sets
    same_class = sum((size / len(labels)) ** 2 for size in Counter(labels).values())
    return is_pure and 2 * n_sets <= len(cells) and (len(cells) - n_sets) * math.log10(same_class) < -3


def _name_parts(samples: Sequence[str]) -> Iterator[tuple[tuple[str, ...], bool]]:
    """Each way to take the same stretch of every name that several names share, and whether it begins the names."""
    pieces = [list(_PIECE.finditer(sample[:200]))[-_MOST_PIECES:] for sample in samples]
    longest = max(map(len, pieces))
    starts = [(0, end) for end in range(1, longest)] + [(0, -end) for end in range(1, longest)]
    inner = [(start, end) for start in range(1, longest) for end in (start + 1, start + 2, None)]
    # Without the last field, however many pieces that has.
    stems = tuple(re.sub(r"(?<=.)[\W_]+[^\W_]+$", "", sample[:200]) for sample in samples)
    cuts = ((_stretch(samples, pieces, start, end), start == 0) for start, end in starts + inner)
    seen = set()
    for parts, is_start in ((stems, True), *cuts):
        key = codes_of(parts).tobytes(), _batch_word(parts)
        if 1 < len(set(parts)) < len(parts) and key not in seen:
            seen.add(key)
            yield parts, is_start


def _stretch(samples: Sequence[str], pieces: list[list[re.Match[str]]], start: int, end: int | None) -> tuple[str, ...]:
    return tuple(
        sample[chosen[0].start() if start else 0 : chosen[-1].end()] if (chosen := found[start:end]) else sample
        for sample, found in zip(samples, pieces, strict=True)
    )


def _batch_word(parts: Sequence[str]) -> bool:
    match = re.fullmatch(r"([^\W\d_]+)[\W_]?[0-9]+", parts[0])
    return match is not None and names_batch(match[1]) and all(part.startswith(match[1]) for part in parts)


def _is_stem_and_repeat(samples: Sequence[str], stems: Sequence[str], labels: Sequence[str]) -> bool:
    """Whether the names are many numbered stems, each followed by one of a few endings."""
    endings = {sample.removeprefix(stem) for sample, stem in zip(samples, stems, strict=True)}
    sizes = Counter(stems)
    has_enough = len(sizes) >= _MANY_SETS and _fewest_per_class(codes_of(stems), labels) >= SMALLEST_CLASS
    is_time = any(kind_of_name(word + "s") for word in re.findall(r"([A-Za-z]+)[\W_]?[0-9]+$", stems[0]))
    return has_enough and not is_time and len(endings) <= max(sizes.values()) + 1 <= 2 * _SMALL_SET + 1


def _are_many(sets: Ints) -> bool:
    sizes = np.bincount(sets)
    return bool(4 <= len(sizes) < len(sets) and sizes.max() <= len(sets) / 3)


def _contains(sets: Ints, smaller: Ints) -> bool:
    return len(set(zip(sets.tolist(), smaller.tolist(), strict=True))) == smaller.max() + 1


def _fewest_per_class(sets: Ints, labels: Sequence[str]) -> int:
    return min(Counter(label for _, label in set(zip(sets.tolist(), labels, strict=True))).values())


def _repeats_a_class(sets: Ints, labels: Sequence[str]) -> bool:
    return len(set(zip(sets.tolist(), labels, strict=True))) < len(labels)
