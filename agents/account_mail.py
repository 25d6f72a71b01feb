"""Account mail, which trusts only confirmed addresses and survives a failure to send."""

import logging
from typing import Any

from allauth.account.adapter import DefaultAccountAdapter, get_adapter
from allauth.account.forms import ResetPasswordForm
from allauth.account.models import EmailAddress, EmailConfirmationHMAC
from allauth.core.exceptions import ImmediateHttpResponse
from django.conf import settings
from django.contrib import messages
from django.http import HttpRequest
from django.shortcuts import redirect

logger = logging.getLogger(__name__)

ACCOUNTS_LISTED = 5
_SENT = "account/messages/email_confirmation_sent.txt"
_NOT_SENT = "The site could not send mail just now. Try again in a few minutes."
_NOT_SENT_AT_SIGNUP = (
    "Your account is ready, but the site could not send the mail that confirms your address. "
    "Ask for it again later, under Your account."
)
_NO_MAIL_SERVER = "This site has no mail server. Its operator can find the mail in its output."


def _mail_is_printed() -> bool:
    return settings.EMAIL_BACKEND.endswith(".console.EmailBackend")


class MailAdapter(DefaultAccountAdapter):
    def validate_unique_email(self, email: str) -> str:
        if EmailAddress.objects.is_verified(email):
            raise self.validation_error("email_taken")
        return email

    def should_send_confirmation_mail(
        self, request: HttpRequest, email_address: Any, signup: bool
    ) -> bool:
        return not _mail_is_printed()

    def send_mail(self, template_prefix: str, email: str, context: dict[str, Any]) -> None:
        try:
            super().send_mail(template_prefix, email, context)
        except OSError as error:  # Every error of smtplib and ssl is one.
            logger.error("Mail could not be sent. Check ARENA_SMTP_URL. %r", error)
            if not template_prefix.endswith("_signup"):
                messages.error(self.request, _NOT_SENT)
                raise ImmediateHttpResponse(redirect(self.request.path)) from None
            # The account exists by now, so the sign-up must go on.
            messages.warning(self.request, _NOT_SENT_AT_SIGNUP)
            self.request.mail_unsent = True
        if _mail_is_printed():
            messages.warning(self.request, _NO_MAIL_SERVER)
            self.request.mail_unsent = True

    def add_message(
        self, request: Any, level: int, message_template: str | None = None, *args: Any, **more: Any
    ) -> None:
        if not (message_template == _SENT and getattr(request, "mail_unsent", False)):
            super().add_message(request, level, message_template, *args, **more)


def unconfirmed_address(user: Any) -> str:
    """Return the account's email address if it has confirmed none, and otherwise ""."""
    addresses = EmailAddress.objects.filter(user=user).order_by("-verified", "-primary")
    return best.email if (best := addresses.first()) and not best.verified else ""


class ConfirmedResetForm(ResetPasswordForm):
    """A password reset form that sends an unconfirmed address a confirmation link instead.

    Anybody can give anybody's address, so an unconfirmed one is sent no reset link.
    """

    def save(self, request: HttpRequest, **options: Any) -> str:
        email: str = self.cleaned_data["email"].lower()
        if confirmed_by := EmailAddress.objects.get_users_for(email):
            self.users: list[Any] = [user for user in confirmed_by if user.is_active]
        if confirmed_by or not self.users:
            return str(super().save(request, **options))
        adapter, accounts = get_adapter(request), []
        for user in sorted(self.users, key=lambda user: user.pk)[:ACCOUNTS_LISTED]:
            # An admin who was made by `createsuperuser` has no row for the address yet.
            address, _ = EmailAddress.objects.get_or_create(user=user, email=email)
            link = adapter.get_email_confirmation_url(request, EmailConfirmationHMAC(address))
            accounts.append((user.get_username(), link))
        adapter.send_mail("account/email/unconfirmed", email, {"accounts": accounts})
        return email
