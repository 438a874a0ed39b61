"""The one error that users are meant to read."""


class InputError(Exception):
    """Something that the user can mend. Commands print it without a traceback and exit with status 1."""

    def __init__(self, source: object, cause: str, remedy: str) -> None:
        super().__init__(source, cause, remedy)
        self.source, self.cause, self.remedy = source, cause, remedy

    def __str__(self) -> str:
        return f"{self.source}: {self.cause.rstrip('.')}. {self.remedy}"
