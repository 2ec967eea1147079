"""The one exception that users see as a message, without a traceback."""


class UserError(Exception):
    """A fault in the input or the setup. The message names the place and the remedy."""
