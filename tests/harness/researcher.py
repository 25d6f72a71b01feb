"""A researcher with an account on a real site."""

import uuid

import requests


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
        form = {"games": "TicTacToe-v0", "matches_at_once": 1, "token_parameter": "max_tokens"}
        form |= {"name": name, "kind": "hosted", "base_url": endpoint.url, "model": "m"}
        return self.post("/models/new/", **form | settings).url.removeprefix(self.site.url)

    def read(self, path):
        return self.session.get(self.site.url + path).text
