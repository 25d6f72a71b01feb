import contextlib
from collections.abc import Callable, Collection
from ipaddress import ip_address
from typing import Any
from urllib.parse import urlsplit

from django import forms
from django.conf import settings
from django.utils.text import capfirst

from agents import credentials, people
from agents.hosting import address_guard
from agents.models import DEFAULT_DAILY_BUDGET, Endpoint, Kind, Player
from agents.names import MAX_NAME_LENGTH
from agents.pages.registering import MAX_DESCRIPTION_LENGTH
from agents.providers import extra_headers
from arena_games import catalog

KEY_KEPT_SECONDS = 3600


def _game_choices() -> list[Any]:
    return [(game.id, game.family_title) for game in catalog.families()]


class DetailsForm(forms.ModelForm[Player]):
    description = forms.CharField(
        required=False, max_length=MAX_DESCRIPTION_LENGTH, widget=forms.Textarea({"rows": 2})
    )
    games = forms.MultipleChoiceField(choices=_game_choices, widget=forms.CheckboxSelectMultiple)

    class Meta:
        model = Player
        fields = ["description", "games"]

    def __init__(self, *args: Any, switched_off: Collection[str] = (), **kwargs: Any) -> None:
        """Offer every game that the model is already entered for, or saving would drop it."""
        super().__init__(*args, **kwargs)
        known = catalog.games()
        choices = {game: title for game, title in _game_choices() if game not in switched_off}
        others = [game for game in self.instance.games if game in known and game not in choices]
        own = {
            game: known[game].title + " (switched off)" * (game in switched_off) for game in others
        }
        field = self.fields["games"]
        assert isinstance(field, forms.MultipleChoiceField)
        field.choices = list((choices | own).items())


class NewModelForm(DetailsForm):
    name = forms.CharField(max_length=MAX_NAME_LENGTH, help_text="As the leaderboard will show it.")
    kind = forms.ChoiceField(
        label="Who runs it",
        widget=forms.RadioSelect,
        choices=[
            (Kind.REMOTE, "Remote: your agent runs on your machine and connects"),
            (Kind.HOSTED, "Hosted: this site calls your endpoint"),
        ],
    )

    class Meta:
        model = Player
        fields = ["name", "description", "games", "kind"]

    def clean_name(self) -> str:
        return people.free_name(self.cleaned_data["name"])


class SecretLines(forms.Textarea):
    """A text area that never shows a value, not even in a form that was refused."""

    is_secret = True

    def format_value(self, value: Any) -> None:
        return None


class EndpointForm(forms.ModelForm[Endpoint]):
    use_required_attribute = False  # A remote model leaves these fields hidden and empty.

    key = forms.CharField(
        required=False,
        max_length=4_000,
        widget=forms.PasswordInput({"autocomplete": "new-password"}),
        help_text="Stored encrypted, and never shown again.",
    )
    kept_key = forms.CharField(required=False, widget=forms.HiddenInput)
    """The typed key, encrypted, which a refused form carries so that it need not be retyped."""
    keyless = forms.BooleanField(required=False, label="This endpoint needs no key")
    headers = forms.CharField(
        label="Extra headers",
        required=False,
        widget=SecretLines({"rows": 2, "autocomplete": "off", "spellcheck": "false"}),
        help_text="One to a line, as Name: value. Stored encrypted, and never shown again.",
    )
    kept_headers = forms.CharField(required=False, widget=forms.HiddenInput)
    no_headers = forms.BooleanField(required=False, label="Send no extra headers")
    legal_moves = forms.NullBooleanField(
        widget=forms.Select(choices=[(True, "Listed"), (False, "Left out")])
    )

    class Meta:
        model = Endpoint
        fields = [
            *("base_url", "api", "model", "key", "keyless", "headers", "no_headers"),
            *("system_prompt", "prompt", "legal_moves", "answer_format"),
            *("temperature", "token_limit", "token_parameter", "params", "stream"),
            *("input_price", "output_price", "daily_budget", "unlimited", "matches_at_once"),
        ]
        widgets = {name: forms.Textarea({"rows": 3}) for name in ("system_prompt", "params")}
        labels = {"params": "Parameters", "stream": "Stream the reply"}
        help_texts = {
            "system_prompt": "Only you and the site's admins see it, until you publish it.",
            "prompt": "compact: the rules, events and latest board. chat: alternating turns, "
            "which providers can cache. log: the game's raw messages.",
            "answer_format": "A tool call or a schema holds the model to the legal moves, where "
            "the prompt lists them all.",
            "daily_budget": f"USD a UTC day. Empty is ${DEFAULT_DAILY_BUDGET:g} for a model "
            "with a key or prices.",
            "unlimited": "It then plays day and night, whatever that costs.",
            "token_parameter": "For chat completions. OpenAI needs the second.",
            **dict.fromkeys(
                ("input_price", "output_price"),
                "USD a million tokens. Empty takes the list price, if the model has one.",
            ),
        }

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.fields["matches_at_once"].required = True
        if not self.instance.has_chosen_budget:
            self.initial["daily_budget"] = None
        # A script written for an earlier form does not send these.
        for name in ("api", "prompt", "answer_format"):
            self.fields[name].required = False
        self._expired: set[str] = set()
        key, self._typed_key = self.fields["key"], self._keep("key", "keyless", credentials.seal)
        if self._typed_key:
            key.widget.attrs["placeholder"] = "Kept"
            key.help_text = "The key that you entered is kept. Leave this empty to use it."
        elif self.instance.sealed_key:
            key.help_text = "Empty keeps the stored key, if the base URL is the same."
        else:
            del self.fields["keyless"]
        headers = self.fields["headers"]
        self._typed_headers = self._keep("headers", "no_headers", _seal_headers)
        if self._typed_headers:
            headers.widget.attrs["placeholder"] = "Kept"
            headers.help_text = (
                "The headers that you entered are kept. Leave this empty to use them."
            )
        elif self.instance.sealed_headers:
            headers.help_text = (
                "Empty keeps the stored headers, if the base URL is the same. Any that you enter, "
                "one to a line as Name: value, replace them all."
            )
        else:
            del self.fields["no_headers"]

    def _keep(self, name: str, opt_out: str, seal: Callable[[str], str]) -> str:
        """Return the secret that was typed now, or into this form before it was refused."""
        if not self.is_bound:
            return ""
        purpose = f"{name} typed by user {self.instance.player.owner_id}"
        wrapped = "" if self.data.get(opt_out) else self.data.get(f"kept_{name}", "")
        kept = credentials.unwrap(wrapped, purpose, KEY_KEPT_SECONDS)
        if wrapped and not kept:
            self._expired.add(name)
        secret = self.data.get(name, "").strip() or kept
        try:
            seal(secret)
        except forms.ValidationError:
            secret = ""  # The field's own check says why.
        wrapped = secret and credentials.wrap(secret, purpose)
        self.data = {**dict(self.data.items()), f"kept_{name}": wrapped}
        return secret

    def clean_system_prompt(self) -> str:
        """Normalise line ends, so that a browser's CRLF does not count as a change of prompt."""
        return str(self.cleaned_data["system_prompt"]).replace("\r\n", "\n")

    def clean_api(self) -> str:
        return str(self.cleaned_data["api"] or self.instance.api)

    def clean_prompt(self) -> str:
        return str(self.cleaned_data["prompt"] or self.instance.prompt)

    def clean_answer_format(self) -> str:
        return str(self.cleaned_data["answer_format"] or self.instance.answer_format)

    def clean_legal_moves(self) -> bool:
        chosen: bool | None = self.cleaned_data["legal_moves"]
        return self.instance.legal_moves if chosen is None else chosen

    def clean_base_url(self) -> str:
        """Normalise the URL, and refuse a private address unless the site allows those.

        This check is only a courtesy, since addresses are checked again at every connection.
        """
        url = str(self.cleaned_data["base_url"]).rstrip("/").removesuffix("/chat/completions")
        with contextlib.suppress(ValueError):
            host = urlsplit(url).hostname or ""
            private = host == "localhost" or not address_guard.is_public(str(ip_address(host)))
            if private and not settings.ARENA_ALLOW_PRIVATE_ENDPOINTS:
                raise forms.ValidationError(address_guard.PRIVATE_ADDRESS)
        return url

    def clean_key(self) -> str:
        key = self.cleaned_data["key"] or self._typed_key
        if "key" in self._expired and not key:
            raise forms.ValidationError("A key is kept for only an hour, so enter it again.")
        return credentials.seal(key)

    def clean_headers(self) -> str:
        text = self.cleaned_data["headers"] or self._typed_headers
        if "headers" in self._expired and not text:
            raise forms.ValidationError("Headers are kept for only an hour, so enter them again.")
        return _seal_headers(text)

    def clean(self) -> None:
        super().clean()
        self.instance.default_budget = None  # A budget that is typed is a chosen one.
        moved = self.cleaned_data.get("base_url") != self.instance.base_url
        if self.cleaned_data.get("key") or self.cleaned_data.get("keyless"):
            self.instance.sealed_key = self.cleaned_data.get("key", "")
        elif moved and self.instance.sealed_key:
            # Otherwise anybody with the owner's session could have the key sent to them.
            self.add_error("key", "The base URL changed, so enter the key again.")
        if self.cleaned_data.get("headers") or self.cleaned_data.get("no_headers"):
            self.instance.sealed_headers = self.cleaned_data.get("headers", "")
        elif moved and self.instance.sealed_headers and "headers" not in self.errors:
            self.add_error("headers", "The base URL changed, so enter the headers again.")


def _seal_headers(text: str) -> str:
    try:
        return credentials.seal_headers(extra_headers.parse(text))
    except ValueError as error:
        raise forms.ValidationError(capfirst(str(error))) from None
