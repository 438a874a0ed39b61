"""The one error that users are meant to read."""


class InputError(Exception):
    """Something that the user can fix. Commands print it without a traceback and exit with status 1.

    A `source` is a file, an option or a setting, and is followed by a colon. One in words, such as "The photos", is the
    subject of the sentence that `cause` completes.
    """

    def __init__(self, source: object, cause: str, remedy: str) -> None:
        super().__init__(source, cause, remedy)
        self.source, self.cause, self.remedy = source, cause, remedy

    @property
    def problem(self) -> str:
        """What is wrong, without what to do about it."""
        in_words = isinstance(self.source, str) and self.source.startswith(("The ", "That ", "This ", "A ", "Photo "))
        return f"{self.source}{'' if in_words else ':'} {self.cause.rstrip('.')}"

    def __str__(self) -> str:
        return f"{self.problem}. {self.remedy}"
