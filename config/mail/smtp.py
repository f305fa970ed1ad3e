"""Django's SMTP backend, with the patience that RFC 5321, section 4.5.3.2, asks for."""

from django.core.mail import EmailMessage
from django.core.mail.backends import smtp

REPLY_SECONDS = 10 * 60
"""A server may have taken a message that it is slow to answer, so giving up early repeats it."""


class EmailBackend(smtp.EmailBackend):
    """EMAIL_TIMEOUT covers only connecting, signing in and leaving, where no message is at risk."""

    def _send(self, email_message: EmailMessage) -> bool:
        self._wait_for(REPLY_SECONDS)
        try:
            return bool(super()._send(email_message))  # type: ignore[misc]
        finally:
            self._wait_for(self.timeout)

    def _wait_for(self, seconds: float | None) -> None:
        if self.connection and self.connection.sock:
            self.connection.sock.settimeout(seconds)
