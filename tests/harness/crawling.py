"""Following every link of a site, and sending every form, in a browser."""

import re
from collections import deque
from urllib.parse import parse_qs, urlsplit

from django.urls import Resolver404, resolve

_LINKS = "[...document.querySelectorAll('a[href]')].map(link => link.href)"
_FORMS = """[...document.forms].flatMap((form, place) => {
    const sent = ['ws-send', 'hx-get', 'hx-post'].some(name => form.hasAttribute(name));
    const buttons = [...form.elements].filter(each => each.type === 'submit');
    return sent ? [] : buttons.map((button, nth) => ({
        place, nth, name: button.name, value: button.value, method: form.getAttribute('method'),
        action: new URL(button.getAttribute('formaction') ?? form.getAttribute('action') ?? '',
                        location.href).href,
        says: new FormData(form).get('action'),
    }));
})"""
_SEND = """({place, nth}) => {
    const form = document.forms[place];
    form.noValidate = true;
    form.requestSubmit([...form.elements].filter(each => each.type === 'submit')[nth]);
}"""
_DATA = re.compile(r"^/api/|^/events|/records/|/data$|\.\w+$")
"""The paths of downloads and of what programs read."""


def kind_of(url):
    """Return what addresses of one kind share: a route, and the names in their queries."""
    parts = urlsplit(url)
    try:
        route = resolve(parts.path).route
    except Resolver404:
        route = parts.path
    names = () if route.startswith("admin/") else sorted(parse_qs(parts.query))
    return route, bool(parts.query), *names


class Crawl:
    """It opens one address of each kind. `faults` lists what a visitor should never meet."""

    def __init__(self, site):
        self.site, self.faults, self.routes, self.opened, self.sent = site, [], set(), 0, 0
        self._queries, self._forms = set(), set()

    def follow_links(self, page, who, *starts):
        """Return the forms that were found, each with its page's address."""
        waiting, seen, forms = deque((self.site.url + each, "") for each in starts), set(), []
        while waiting:
            url, source = waiting.popleft()
            kind = url if not source else kind_of(url)
            # What a query does is the same for everybody, so only the first visitor tries it.
            if kind in seen or kind in self._queries:
                continue
            (self._queries if source and kind[1] else seen).add(kind)
            self.routes.add(kind_of(url)[0])
            where = f"{who} at {url}, from {source}"
            if _DATA.search(urlsplit(url).path):
                if (status := page.request.get(url).status) >= 400:
                    self.faults.append(f"{where}: {status}")
                continue
            self._look_at(page, page.goto(url), where, allowed=())
            if (name := urlsplit(url).fragment) and not page.locator(f'[id="{name}"]').count():
                self.faults.append(f"{where}: no such part")
            waiting += [(to, url) for to in page.evaluate(_LINKS) if to.startswith(self.site.url)]
            forms += [(page.url, form) for form in page.evaluate(_FORMS) if self._is_new(form)]
        return forms

    def send_forms(self, page, who, forms):
        """Send each form as it is shown. It may be refused, on a page that says why."""
        for url, form in forms:
            page.goto(url)
            if form in page.evaluate(_FORMS):  # An earlier one may have done away with it.
                with page.expect_navigation() as arrival:
                    page.evaluate(_SEND, form)
                self.sent += 1
                self._look_at(page, arrival.value, f"{who} sending {form} at {url}", (400, 409))

    def _is_new(self, form):
        purpose = form["value"] if form["name"] == "action" else form["name"], form["says"]
        kind = kind_of(form["action"])[0], form["method"], purpose
        is_new = kind not in self._forms and "logout" not in form["action"]
        self._forms.add(kind)
        return is_new and form["name"] not in ("_addanother", "_continue")

    def _look_at(self, page, answer, where, allowed):
        self.opened += 1
        if answer and answer.status >= 400 and answer.status not in allowed:
            self.faults.append(f"{where}: {answer.status}")
        if not page.locator("a[href]").count():
            self.faults.append(f"{where}: no way on")
        # The width that the last page was left at comes first, which saves laying it out again.
        for width in sorted((375, 1100), key=lambda each: each != page.viewport_size["width"]):
            if width != page.viewport_size["width"]:
                page.set_viewport_size({"width": width, "height": 800})
            if (needed := page.evaluate("document.documentElement.scrollWidth")) > width:
                self.faults.append(f"{where}: {needed} px wide at {width}")
        self.faults += [f"{where}: {problem}" for problem in page.problems]
        page.problems.clear()
