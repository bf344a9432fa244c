class AsktreeError(Exception):
    """A failure of asktree's own. An exception in your oracle is raised as it is."""


class InputError(AsktreeError, ValueError):
    """A table, a model or an option cannot be used."""


class OracleError(AsktreeError):
    """An answer was no label or could not be saved, or a server or database failed."""


class CommandError(AsktreeError):
    """The asktree command is missing or too old, or ended without a result."""
