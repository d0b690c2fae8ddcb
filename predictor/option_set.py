"""Options that are defined once, with their limits and help, and can be given as users type them."""

import csv
import numbers
import re
from collections.abc import Iterable, Mapping
from dataclasses import asdict, dataclass, field, fields
from functools import cache
from typing import Any, NamedTuple, Self

from predictor.errors import InputError

MOST_NUMBERS = 50
_FLAG_WORDS = dict.fromkeys(("true", "yes", "on", "1"), True) | dict.fromkeys(("false", "no", "off", "0"), False)
_THOUSANDS = re.compile(r"[0-9]{1,3}(,[0-9]{3})+")


class Spec(NamedTuple):
    """How an option is shown and checked."""

    section: str
    label: str
    help: str
    choices: Mapping[str, str] | None = None  # value -> label
    limits: tuple[int, int] | None = None  # for whole numbers, both ends included
    many: bool = False  # a list, typed with commas
    is_flag: bool = False  # on or off
    is_share: bool = False  # a number between 0 and 1, or a percentage

    def clean(self, name: str, value: Any) -> Any:
        """The typed form of a value, or None if it is empty."""
        if value is None or (isinstance(value, str) and not value.strip()):
            return None
        try:
            return self._clean_list(value) if self.many else self._clean_item(value)
        except (ValueError, csv.Error) as error:
            raise InputError(f"{self.label}: {error}.", name) from None

    def _clean_list(self, value: Any) -> tuple[Any, ...] | None:
        if isinstance(value, str) or not isinstance(value, Iterable):
            value = _split_words(str(value)) if self.choices or self.limits else _split_names(str(value))
        items = {self._clean_item(item) for item in value if str(item).strip()}
        if self.limits and len(items) > MOST_NUMBERS:
            raise ValueError(f"give at most {MOST_NUMBERS}, not {len(items)}")
        # One order for a list, so that the order of typing or ticking cannot change a result.
        return tuple(sorted(items, key=list(self.choices).index if self.choices else None)) or None

    def _clean_item(self, value: Any) -> Any:
        text = str(value).strip()
        if self.is_share:
            return parse_share(text)
        if self.is_flag:
            if text.lower() not in _FLAG_WORDS:
                raise ValueError(f"{text[:40]!r} is neither true nor false")
            return _FLAG_WORDS[text.lower()]
        if self.limits:
            low, high = self.limits
            whole = isinstance(value, numbers.Integral | str) and re.fullmatch(r"[0-9]{1,18}", text)
            if not whole or not low <= int(text) <= high:
                raise ValueError(f"{text[:40]!r} is not a whole number from {low:,} to {high:,}")
            return int(text)
        if self.choices:
            if text.lower() not in self.choices:
                raise ValueError(f"{text[:40]!r} is not one of {', '.join(self.choices)}")
            return text.lower()
        if "\0" in text:
            raise ValueError("the text holds a null character")
        return text


def option(*spec: Any, default: Any = None, **more: Any) -> Any:
    """A field of an `OptionSet`, from the arguments of its `Spec`."""
    return shared_option(Spec(*spec, **more), default)


def shared_option(spec: Spec, default: Any = None) -> Any:
    """A field that another `OptionSet` has too."""
    return field(default=default, metadata={"spec": spec})


@dataclass(frozen=True)
class OptionSet:
    """The form, the API, the command line and the estimator derive from a subclass. A bad value raises `InputError`."""

    def __post_init__(self) -> None:
        for item in fields(self):
            value = item.metadata["spec"].clean(item.name, getattr(self, item.name))
            object.__setattr__(self, item.name, item.default if value is None else value)

    @classmethod
    @cache
    def specs(cls) -> dict[str, Spec]:
        return {item.name: item.metadata["spec"] for item in fields(cls)}

    @classmethod
    def parse(cls, values: Mapping[str, Any]) -> Self:
        """From a mapping of names to typed or textual values. Empty values count as left open."""
        for name in values:
            if name not in cls.specs():
                raise InputError(f"There is no option called {name[:40]!r}.")
        return cls(**values)

    def to_dict(self) -> dict[str, Any]:
        """The options that are set, ready for JSON and for `parse`."""
        return {name: value for name, value in asdict(self).items() if value not in (None, ()) and value is not False}


def parse_share(text: str) -> float:
    """From `0.9`, `0,9` or `90%`."""
    match = re.fullmatch(r"([0-9]*[.,]?[0-9]+(?:e-[0-9]+)?) *(%?)", text)
    share = float(match[1].replace(",", ".")) / (100 if match[2] else 1) if match else 0.0
    if not 0 < share < 1:
        raise ValueError(f"{text[:40]!r} is not a share between 0 and 1, such as 0.9 or 90%")
    return round(share, 12)


def _split_words(text: str) -> list[str]:
    """Where spaces part the items, or digits follow that start no number, a comma may be one of thousands."""
    pieces = [piece.strip(",") for piece in text.split()]
    for piece in pieces:
        if (len(pieces) > 1 and _THOUSANDS.fullmatch(piece)) or re.search(r",0[0-9]{2}\b", piece):
            raise ValueError(
                f"{piece[:40]!r} could be one number or several. Write thousands without a comma, as in 2500"
            )
    return re.split(r"[,\s]", text)


def _split_names(text: str) -> list[str]:
    """By the rules of CSV, so that a name with a comma in it can be given in double quotes."""
    return [cell for row in csv.reader(text.splitlines(), skipinitialspace=True) for cell in row]
