"""Mail, from a real site to a real SMTP server."""

import email
import email.policy
import re
import ssl
from contextlib import ExitStack
from urllib.parse import quote

import pytest
import requests
from aiosmtpd.controller import Controller
from aiosmtpd.smtp import AuthResult
from django.core.exceptions import ImproperlyConfigured
from django.core.mail import EmailMessage

from arena_site import environment
from arena_site.operations.mail import EmailBackend
from arena_site.server.certificate import self_signed
from tests.harness.services import free_port

PUBLIC_URL = "https://arena.example"
PASSWORD = "p@ss/w:rd#?[é] /"
ACCOUNT = {"username": "ada", "email": "ada@example.org", "password1": "long and unusual"}


class MailServer:
    """It takes mail only over TLS, and only with the password."""

    def __init__(self, certificate, *, starttls=True, **options):
        self.port, self.received, self.certificate = free_port(), [], certificate
        tls = ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
        tls.load_cert_chain(certificate)
        self._options = options | (
            {"tls_context": tls, "require_starttls": True}
            if starttls
            else {"ssl_context": tls, "auth_require_tls": False}
        )
        self.start()

    def start(self):
        self._running = Controller(
            self, "127.0.0.1", self.port, authenticator=self._authenticate, **self._options
        )
        self._running.start()

    def stop(self):
        self._running.stop(no_assert=True)

    def _authenticate(self, server, session, envelope, mechanism, given):
        return AuthResult(success=given == (b"me@lab", PASSWORD.encode()), handled=False)

    async def handle_DATA(self, server, session, envelope):
        if not session.authenticated:
            return "530 Sign in first"
        self.received.append(email.message_from_bytes(envelope.content, policy=email.policy.SMTP))
        return "250 OK"

    def last_link(self):
        return re.search(rf"{PUBLIC_URL}(/\S+)", self.received[-1].get_content())[1]


@pytest.fixture
def mail_server(tmp_path):
    def start(**options):
        server = MailServer(self_signed(tmp_path), **options)
        cleanup.callback(server.stop)
        return server

    with ExitStack() as cleanup:
        yield start


class Visitor:
    """Sends what the proxy would, and so must carry the secure cookies itself."""

    def __init__(self, site):
        self.site, self.cookies = site, {}
        self.open("/accounts/login/")

    def open(self, path, **form):
        headers = {"Host": "arena.example", "Origin": PUBLIC_URL, "X-Forwarded-Proto": "https"}
        headers |= {"X-Forwarded-For": "127.0.0.1", "X-CSRFToken": self.cookies.get("csrftoken")}
        page = requests.request(
            "POST" if form else "GET",
            self.site.url + path,
            data=form,
            headers=headers,
            cookies=self.cookies,
            allow_redirects=False,
        )
        self.cookies |= {
            name: page.cookies.get(name, "") for name in self.cookies.keys() & _set(page)
        }
        self.cookies |= page.cookies.get_dict()
        assert page.status_code < 400, page.text
        self.path = path
        return self.open(page.headers["Location"]) if page.is_redirect else page.text


def _set(page):
    """The names of the cookies that the answer sets or deletes."""
    return {line.partition("=")[0] for line in page.raw.headers.getlist("Set-Cookie")}


def site_with(new_site, server, password=PASSWORD, **more):
    url = f"smtp://me@lab:{password}@127.0.0.1:{server.port}"
    trust = {"SSL_CERT_FILE": server.certificate}
    return new_site(ARENA_PUBLIC_URL=PUBLIC_URL, ARENA_SMTP_URL=url, **trust | more)


def test_an_address_is_confirmed_and_a_password_reset_around_an_outage(new_site, mail_server):
    server = mail_server()
    site = site_with(new_site, server)
    ada = Visitor(site)
    server.stop()
    page = ada.open("/accounts/signup/", **ACCOUNT)
    assert ("Your account is ready, but" in page, "email sent" in page) == (True, False)
    resend = {"action_send": "", "email": ACCOUNT["email"]}
    assert "could not send mail" in ada.open("/accounts/email/", **resend)

    server.start()
    assert "email sent" in ada.open("/accounts/email/", **resend)
    assert server.received[0]["To"] == ACCOUNT["email"]
    assert "You have confirmed" in ada.open(server.last_link(), confirm="yes")

    forgetful = Visitor(site)
    server.stop()
    page = forgetful.open("/accounts/password/reset/", email=ACCOUNT["email"])
    assert ("could not send mail" in page, "We have sent" in page) == (True, False)
    server.start()
    forgetful.open("/accounts/password/reset/", email=ACCOUNT["email"])
    forgetful.open(server.last_link())
    forgetful.open(forgetful.path, password1="another odd one", password2="another odd one")
    page = forgetful.open("/accounts/login/", login="ada", password="another odd one")
    assert "<h1>Your models" in page
    assert "Mail could not be sent" in site.logs()
    assert not re.search(r"p@ss|/accounts/\S+/\S{20}", site.logs())


@pytest.mark.parametrize(
    ("fault", "logged"),
    [
        ({"password": "wrong-secret"}, "SMTPAuthenticationError"),
        ({"SSL_CERT_FILE": "/dev/null"}, "CERTIFICATE_VERIFY_FAILED"),
    ],
)
def test_a_refusal_is_a_message_and_its_cause_is_logged(new_site, mail_server, fault, logged):
    server = mail_server()
    site = site_with(new_site, server, **fault)
    page = Visitor(site).open("/accounts/password/reset/", email=ACCOUNT["email"])
    assert ("could not send mail" in page, server.received) == (True, [])
    assert logged in site.logs()
    assert "wrong-secret" not in site.logs()


@pytest.mark.server
@pytest.mark.parametrize("without", ["PLAIN", "LOGIN"])
def test_smtps_takes_any_password_by_either_mechanism(mail_server, monkeypatch, without):
    server = mail_server(starttls=False, auth_exclude_mechanism=[without])
    monkeypatch.setenv("SSL_CERT_FILE", str(server.certificate))
    backend = EmailBackend("127.0.0.1", server.port, "me@lab", PASSWORD, use_ssl=True)
    EmailMessage("Hello", "Text", to=["ada@example.org"], connection=backend).send()
    assert server.received[0]["Subject"] == "Hello"


@pytest.mark.parametrize(
    ("url", "read"),
    [
        ("smtp://mail.example", (587, "", "", True)),
        ("smtp://mail.example:587/", (587, "", "", True)),
        ("smtp://mail.example:25", (25, "", "", False)),
        ("smtp://me:secret@mail.example:2525", (2525, "me", "secret", True)),
        (f"smtp://me@lab:{PASSWORD}@mail.example", (587, "me@lab", PASSWORD, True)),
        (f"smtps://me%40lab:{quote(PASSWORD)}@mail.example", (465, "me@lab", PASSWORD, False)),
    ],
)
def test_the_url_gives_the_port_the_account_and_starttls(monkeypatch, url, read):
    monkeypatch.setenv("ARENA_SMTP_URL", url)
    server = environment.mail_server()
    assert server.host == "mail.example"
    assert (server.port, server.user, server.password, server.starttls) == read


def test_a_password_in_its_own_variable_is_taken_as_it_is(monkeypatch):
    monkeypatch.setenv("ARENA_SMTP_URL", "smtp://me@mail.example")
    monkeypatch.setenv("ARENA_SMTP_PASSWORD", " 100%41 ")
    assert environment.mail_server().password == " 100%41 "


@pytest.mark.parametrize("url", ["http://me:secret@host", "smtp://me:secret@", "smtp://me:secret"])
def test_a_bad_url_is_named_without_its_password(monkeypatch, url):
    monkeypatch.setenv("ARENA_SMTP_URL", url)
    with pytest.raises(ImproperlyConfigured, match="ARENA_SMTP_URL must") as refusal:
        environment.mail_server()
    assert "secret" not in str(refusal.value)
