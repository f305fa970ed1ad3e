"""Pictures that travel inside a mail, so that showing them needs no sign-in and no public address.

The outbox keeps one in its HTML as a data address. Gmail and Outlook drop those, so it is sent as
a related part instead (RFC 2387). Users' text cannot pass for one, since its quotes are escaped.
"""

import re
from base64 import b64decode, b64encode
from email.mime.image import MIMEImage
from hashlib import sha256
from typing import Any

from django.core.mail import EmailMultiAlternatives

EMBEDDED = re.compile(r'<img src="data:image/(png|jpeg);base64,([A-Za-z0-9+/=]+)"')


def address(data: bytes, content_type: str) -> str:
    return f"data:{content_type};base64,{b64encode(data).decode()}"


class Mail(EmailMultiAlternatives):
    mixed_subtype = "related"

    def attach_html(self, html: str) -> None:
        self.attach_alternative(EMBEDDED.sub(self._attach_picture, html), "text/html")

    def _attach_picture(self, found: re.Match[str]) -> str:
        kind, data = found[1], b64decode(found[2])
        name, part = f"{sha256(data).hexdigest()[:24]}@turfbook.invalid", MIMEImage(data, kind)
        part["Content-ID"] = f"<{name}>"
        part.add_header("Content-Disposition", "inline", filename=f"picture.{kind}")
        self.attach(part)
        return f'<img src="cid:{name}"'

    def message(self, **options: Any) -> Any:
        message = super().message(**options)
        if self.attachments:
            message.set_param("type", "multipart/alternative")
        return message
