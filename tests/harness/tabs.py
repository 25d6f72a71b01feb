"""A page that stays open in a browser's tab while the site changes, without a browser."""

from dataclasses import dataclass, field
from html.parser import HTMLParser


@dataclass
class Form:
    values: dict = field(default_factory=dict)
    buttons: list = field(default_factory=list)
    """Each button's attributes, with its `text`."""


class Tab(HTMLParser):
    """Holds the forms of one response, and sends them as they stood then."""

    def __init__(self, client, url, page=None):
        super().__init__()
        self.client, self.url, self.forms, self._inside = client, url, [], None
        self.page = page or client.get(url)
        self.feed(self.page.text)

    def press(self, button, **typed):
        """Send the first form that has this button, and return the tab that results."""
        form, pressed = next(
            (form, each) for form in self.forms for each in form.buttons if each["text"] == button
        )
        named = {pressed["name"]: pressed["value"]} if "name" in pressed else {}
        answer = self.client.post(self.url, form.values | named | typed, follow=True)
        return Tab(self.client, answer.request["PATH_INFO"], answer)

    def handle_starttag(self, tag, attrs):
        attrs = dict(attrs)
        if tag == "form":
            self.forms.append(Form())
        elif tag == "button":
            self.forms[-1].buttons.append(attrs | {"text": ""})
        elif tag == "input" and self.forms:
            self._read_input(self.forms[-1], attrs)
        elif tag in ("select", "textarea"):
            self._name, self._is_multiple = attrs["name"], "multiple" in attrs
        elif tag == "option" and self._is_multiple:
            if "selected" in attrs:
                self.forms[-1].values.setdefault(self._name, []).append(attrs["value"])
        elif tag == "option" and ("selected" in attrs or self._name not in self.forms[-1].values):
            self.forms[-1].values[self._name] = attrs.get("value", "")
        self._inside = tag

    def _read_input(self, form, attrs):
        kind, name = attrs.get("type"), attrs.get("name")
        if kind == "submit":
            form.buttons.append(attrs | {"text": attrs["value"]})
        elif kind == "checkbox" and "checked" in attrs:
            form.values.setdefault(name, []).append(attrs.get("value", "on"))
        elif name and (kind not in ("file", "checkbox", "radio") or "checked" in attrs):
            form.values[name] = attrs.get("value", "")

    def handle_endtag(self, tag):
        self._inside = None

    def handle_data(self, data):
        if self._inside == "button":
            self.forms[-1].buttons[-1]["text"] += data
        elif self._inside == "textarea":
            self.forms[-1].values[self._name] = data.removeprefix("\n").replace("\n", "\r\n")
