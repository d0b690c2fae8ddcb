"""Requests that are well formed but cannot be granted."""


class Refusal(Exception):
    """The message is for the user, and the status is HTTP's."""

    def __init__(self, message: str, status: int) -> None:
        super().__init__(message)
        self.status = status


def no_such_job() -> Refusal:
    return Refusal("There is no job at this link. The link may be incomplete, or the job may have been deleted.", 404)
