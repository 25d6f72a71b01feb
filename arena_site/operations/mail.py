"""Django's SMTP backend, for passwords in any alphabet. smtplib can send only ASCII ones."""

import base64
import smtplib
from typing import Any

from django.core.mail.backends import smtp


class _Connection(smtplib.SMTP):
    def login(self, user: str, password: str, **options: Any) -> tuple[int, bytes]:
        if (user + password).isascii():
            return super().login(user, password, **options)
        self.ehlo_or_helo_if_needed()
        if "PLAIN" in self.esmtp_features.get("auth", "").upper().split():
            code, answer = self.docmd("AUTH", "PLAIN " + _encoded(f"\0{user}\0{password}"))
        else:
            code, answer = self.docmd("AUTH", "LOGIN")
            for secret in (user, password):
                if code == 334:  # The server asks for the next one.
                    code, answer = self.docmd(_encoded(secret))
        if code != 235:
            raise smtplib.SMTPAuthenticationError(code, answer)
        return code, answer


class _TlsConnection(_Connection, smtplib.SMTP_SSL):
    pass


class EmailBackend(smtp.EmailBackend):
    @property
    def connection_class(self) -> type[smtplib.SMTP]:
        return _TlsConnection if self.use_ssl else _Connection


def _encoded(text: str) -> str:
    return base64.b64encode(text.encode(errors="surrogateescape")).decode()
