"""Which names of two files stand for the same sample."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Iterable, Sequence
from functools import cached_property

from predictor.read.names import spelling_key

_FILE_ENDING = re.compile(r"([._]?aligned)?(\.sorted\w*)?(\.out)?\.(bam|sam|cel|raw|d|mzml|wiff|rcc)(\.gz)?$")
_MARKS = str.maketrans("-_ /", "....")
_WORD_END = re.compile(r"(?<=[^.])(?=\.)|(?<=[0-9])(?=[a-z])")
_MOST_WORDS = 12


def loose(name: str) -> str:
    """A name without what tools do to it: R's X and dots, Excel's lost zeros, the path and ending of a raw file."""
    name = spelling_key(name[-300:])
    if _FILE_ENDING.search(name):
        name = _FILE_ENDING.sub("", re.split(r"[/\\]|^\[[0-9]+\] ", name)[-1])
    return re.sub(r"^x?0*(?=[0-9])", "", name.translate(_MARKS))


def _starts(key: str) -> list[str]:
    """The starts of a loose name, cut between words, so that S1 is no start of S10. A short number is too little."""
    starts = [key[: match.start()] for match in _WORD_END.finditer(key)][:_MOST_WORDS]
    return [start for start in starts if len(start) > 2 or not start.isdecimal()]


def _ends(key: str) -> list[str]:
    ends = [key[match.end() :] for match in re.finditer(r"\.(?=[^.].)", key)][-_MOST_WORDS:]
    return [end for end in ends if not end.replace(".", "").isdecimal()]


def _parts(key: str) -> list[str]:
    return _starts(key) + _ends(key)


class Known:
    """Names from elsewhere, such as the cells of a sample sheet, to look for in a file."""

    def __init__(self, names: Iterable[str] = ()) -> None:
        self.exact = frozenset(names)

    def __bool__(self) -> bool:
        return bool(self.exact)

    def __contains__(self, name: str) -> bool:
        return bool(self.exact) and (name in self.exact or loose(name) in self._keys)

    def is_near(self, name: str) -> bool:
        """Whether the name is known, or is a longer or shorter form of a known one."""
        return name in self or loose(name) in self._parts or not self._keys.isdisjoint(_parts(loose(name)))

    def share(self, names: Iterable[str]) -> float:
        """The share of these names that are near a known one, judged from the first few hundred."""
        distinct = list(dict.fromkeys(filter(None, names)))[:300] if self else []
        return sum(map(self.is_near, distinct)) / max(len(distinct), 1)

    @cached_property
    def _keys(self) -> frozenset[str]:
        return frozenset(map(loose, self.exact))

    @cached_property
    def _parts(self) -> frozenset[str]:
        return frozenset(part for key in self._keys for part in _parts(key))


def match_names(samples: Sequence[str], names: Collection[str]) -> dict[str, str]:
    """Sample -> name, where the two are equal, or are each other's only match among those that are left."""
    matches = {sample: sample for sample in samples if sample in names}
    for parts in (None, _starts, _ends):
        # Where most names agree in full, one that agrees in part is another sample.
        if parts and 2 * len(matches) > min(len(samples), len(names)):
            break
        taken = set(matches.values())
        ours = [sample for sample in samples if sample not in matches]
        theirs = [name for name in names if name not in taken] if ours else []
        pairs = _pairs(ours, theirs, parts) | {pair[::-1] for pair in _pairs(theirs, ours, parts)}
        our_times = Counter(sample for sample, _ in pairs)
        their_times = Counter(name for _, name in pairs)
        matches |= {sample: name for sample, name in sorted(pairs) if our_times[sample] == their_times[name] == 1}
    return matches


def _pairs(names: list[str], others: list[str], parts: Callable[[str], list[str]] | None) -> set[tuple[str, str]]:
    """Each name with the others that are loosely the same as it, or as a part of it."""
    by_key = defaultdict(list)
    for other in others:
        by_key[loose(other)].append(other)
    keys = {name: [loose(name), *(parts(loose(name)) if parts else ())] for name in names}
    return {(name, other) for name in names for key in keys[name] for other in by_key.get(key, ())}
