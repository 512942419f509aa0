"""Turns what Perforce says of a failure into an error that says what to do."""

from p4enc.model.errors import RequestTooLarge, ServerError
from p4enc.perforce.settings import Settings

TOO_LARGE = ("Request too large", "Too many rows scanned", "Operation took too long", "Too much memory used")
_NO_TICKET = ("P4PASSWD", "session has expired", "session was logged out")
_ADVICE = (
    (_NO_TICKET, "The account '{user}' has no valid ticket in {tickets}: it must log in again (p4 login)"),
    (
        ("password has expired", "Password must be set"),
        "The account '{user}' must set a new password itself (p4 passwd), and then log in again (p4 login). "
        "With dm.user.resetpassword=1, a password that an administrator set is not enough",
    ),
    (
        ("login2", "factor authentication"),
        "The account '{user}' needs a multi-factor login (p4 login2). A trigger cannot answer one, "
        "so a trigger's account needs an AuthMethod without +2fa",
    ),
    (
        ("authenticity of", "IDENTIFICATION HAS CHANGED"),
        "The server's fingerprint must be trusted first (p4 trust)",
    ),
    (
        TOO_LARGE,
        "The account '{user}' needs a group with unlimited MaxResults, MaxScanRows, MaxLockTime and MaxMemory",
    ),
    (("exceeded maximum configured duration",), "The server at {port} stopped answering"),
)


def explained(message: str, is_lost: bool, user: str, settings: Settings) -> ServerError:
    otherwise = "The connection to {port} was lost. " if is_lost else ""
    advice = next((f"{text}. " for signs, text in _ADVICE if any(sign in message for sign in signs)), otherwise)
    text = advice.format(user=user, port=settings.port, tickets=settings.ticket_file)
    if any(sign in message for sign in _NO_TICKET):
        text = _why_unreadable("ticket", settings.ticket_file) or text
    elif "authenticity of" in message and (trust := settings.get("P4TRUST")):
        text = _why_unreadable("trust", trust) or text
    text += "Perforce said: " + " ".join(message.split()).rstrip(".")
    return RequestTooLarge(text) if message.startswith(TOO_LARGE) else ServerError(text)


def _why_unreadable(kind: str, location: str) -> str | None:
    try:
        with open(location, "rb"):
            return None
    except FileNotFoundError:
        return None  # Then logging in, or trusting, is the right advice.
    except OSError as error:
        return (
            f"The {kind} file {location} cannot be read ({error.strerror}). "
            "The OS account that runs p4enc (for the trigger, p4d's) needs read access to it and its folder. "
        )
