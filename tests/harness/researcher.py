"""A researcher with an account on a real site."""

import re
import uuid

import requests

REMOTE = {"name": "Mine", "games": ["Nim-v0"], "kind": "remote"}
KEY = "sk-very-secret"


def token_on(page):
    return re.search(r'id="token">(.+?)<', page.text)[1]


def _hosted_form(endpoint):
    form = {"games": "TicTacToe-v0", "matches_at_once": 1, "token_parameter": "max_tokens"}
    return form | {"base_url": endpoint.url, "model": "m"}


class Researcher:
    def __init__(self, site):
        self.site, self.session = site, requests.Session()
        self.name = name = f"lab-{uuid.uuid4().hex[:8]}"
        self.session.get(f"{site.url}/accounts/signup/")
        self.post(
            "/accounts/signup/", username=name, email=f"{name}@example.org", password1="odd enough"
        )

    def post(self, path, **form):
        form["csrfmiddlewaretoken"] = self.session.cookies["csrftoken"]
        page = self.session.post(self.site.url + path, form)
        assert page.ok, page.text
        return page

    def host(self, name, endpoint, **settings):
        """Returns the path of the model's page."""
        form = _hosted_form(endpoint) | {"name": name, "kind": "hosted"}
        return self.post("/models/new/", **form | settings).url.removeprefix(self.site.url)

    def edit(self, page, endpoint, **settings):
        return self.post(f"{page}edit/", **_hosted_form(endpoint) | settings)

    def read(self, path):
        return self.session.get(self.site.url + path).text
