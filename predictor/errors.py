"""The one exception that users are meant to read."""


class InputError(ValueError):
    """A file or an option cannot be used. The message names the cause and the place, in the user's terms.

    `field` is the option or file that the user should change (`data`, `labels`, `group_column`, ...), if there is one.
    """

    def __init__(self, message: str, field: str | None = None) -> None:
        super().__init__(message)
        self.field = field
