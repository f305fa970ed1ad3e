"""Why a mail did not go, in words for an arbitrator or the site's owner."""

import smtplib
import socket
import ssl

from django.utils.translation import gettext


def is_final(error: Exception) -> bool:
    """Whether this message is refused for good. A fault in the settings may yet be mended."""
    if isinstance(error, smtplib.SMTPRecipientsRefused):
        return all(code >= 500 for code, _ in error.recipients.values())
    return isinstance(error, smtplib.SMTPDataError) and error.smtp_code >= 500


def explain(error: Exception) -> str:
    if isinstance(error, smtplib.SMTPRecipientsRefused):
        code, words = next(iter(error.recipients.values()))
        return _quoting(gettext("The mail server refused the address."), code, words)
    if isinstance(error, smtplib.SMTPResponseException):
        return _quoting(_refusal(error), error.smtp_code, error.smtp_error)
    return _failure(error)


def _quoting(cause: str, code: int, words: bytes | str) -> str:
    words = words.decode(errors="replace") if isinstance(words, bytes) else words
    # PostgreSQL stores no NUL, and a reply may run over several lines.
    said = " ".join(f"{code} {words}".replace("\0", " ").split())
    return gettext("%(cause)s It said: %(said)s") % {"cause": cause, "said": said}


def _refusal(error: smtplib.SMTPResponseException) -> str:
    match error:
        case smtplib.SMTPAuthenticationError():
            return gettext(
                "The mail server refused the user name or password in EMAIL_URL, "
                "where a percent sign must be written as %25."
            )
        case smtplib.SMTPSenderRefused():
            return gettext("The mail server refused the sender. Check EMAIL_FROM and EMAIL_URL.")
        case smtplib.SMTPDataError():
            return gettext("The mail server refused the message.")
    return gettext("The mail server refused the connection.")


def _failure(error: Exception) -> str:
    # smtplib reports a reply that never came as a lost connection.
    if isinstance(error, TimeoutError) or isinstance(error.__context__, TimeoutError):
        return gettext("The mail server did not answer in time.")
    match error:
        case socket.gaierror():
            return gettext("The mail server's name in EMAIL_URL was not found.")
        case ConnectionRefusedError():
            return gettext("No mail server is listening at the host and port in EMAIL_URL.")
        case ssl.SSLCertVerificationError():
            return gettext("The mail server's certificate is not valid: %(reason)s") % {
                "reason": error.verify_message
            }
        case ssl.SSLError():
            return gettext(
                "No secure connection could be made. In EMAIL_URL, port 587 usually needs "
                "smtp+tls:// and port 465 smtp+ssl://."
            )
        case smtplib.SMTPServerDisconnected() | ConnectionError():
            return gettext("The mail server closed the connection.")
        case smtplib.SMTPException():
            return gettext(
                "The mail server does not offer the encryption or the sign-in that EMAIL_URL "
                "asks for. Most need smtp+tls:// or smtp+ssl://."
            )
        case UnicodeError():
            # Its own text would quote a character of the password.
            return gettext("An address, or the login in EMAIL_URL, has a character beyond ASCII.")
        case OSError(strerror=str(reason)):
            return gettext("The mail could not be sent: %(reason)s.") % {"reason": reason}
    return gettext("The mail could not be sent, because of a fault that is in the site's log.")
