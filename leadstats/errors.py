"""The errors that leadstats raises on purpose. Their messages are written for the user."""


class LeadstatsError(Exception):
    """A failure with a known cause. The command line prints it and exits with status 1."""


class InputError(LeadstatsError, ValueError):
    """Bad input or usage: the message names the place, the cause and the remedy. Status 2."""


class ConvergenceError(LeadstatsError):
    """A ranking could not be solved to the promised accuracy."""
