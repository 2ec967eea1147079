"""The exceptions that users see as a message, without a traceback."""


class UserError(Exception):
    """A fault in the input or the setup. The message names the place and the remedy."""


class MissingList(UserError):
    """A catalogue list is neither here nor to be fetched."""
