"""Expected failures, whose text is written for the user. Any other exception is a bug."""


class CouldNotCheck(Exception):
    """Something kept p4enc from reaching a verdict."""


class PolicyError(CouldNotCheck):
    """The policy, or a font that it names, is missing or invalid."""


class ServerError(CouldNotCheck):
    """Perforce refused a command, or could not be reached."""


class RequestTooLarge(ServerError):
    """A command passed the account's MaxResults or MaxScanRows."""


def explain_failure(error: Exception) -> str:
    if isinstance(error, CouldNotCheck):
        return str(error)
    return f"internal error in p4enc ({type(error).__name__}: {error})"
