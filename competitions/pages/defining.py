"""Creating and editing a competition, with the form or with a file."""

from typing import Any

from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render

from arena_lib import stale_pages, yaml_file
from arena_lib.mistakes import FaultsError
from arena_lib.signed_in import account
from competitions.actions import defining, rulings
from competitions.config import checking, definition_file
from competitions.config.definition import FINALS_KEYS, Definition
from competitions.models import Competition, RefusedError
from competitions.pages import frame
from competitions.pages.definition_form import NEW, DefinitionForm

_REFUSALS = (FaultsError, yaml_file.FileMistakeError, RefusedError)


@login_required
def new(request: HttpRequest) -> HttpResponse:
    start = NEW
    if "example" in request.GET:
        start = Definition.model_validate(
            definition_file.read(definition_file.EXAMPLE).data
        ).model_dump()
    user, error = account(request), ""
    form = _posted_form(request) or DefinitionForm.showing(start)
    if _asks_to_save(request):
        try:
            made = defining.create(_definition(request, form, None), user.username, user)
            return _saved(request, made, [f"Created {made}."])
        except _REFUSALS as refusal:
            if created := _created_already(request, form):
                return _saved(request, created, [f"Created {created}."])
            error = _explain(refusal, form)
    status = 400 if error or form.refused else 200
    return render(request, "competitions/new.html", _context(request, form, error), status=status)


@login_required
def edit(request: HttpRequest, competition: str) -> HttpResponse:
    found, error, status = frame.organised(request, competition), "", 200
    form = _posted_form(request) or _stored_form(found)

    def check_page() -> None:
        stale_pages.check(request.POST, _stored_form(found).state())

    try:
        check_page()
        if _asks_to_save(request):
            user, definition = account(request), _definition(request, form, found)
            reason = rulings.checked(request.POST.get("reason", ""))
            changes = defining.update(found, definition, user.username, reason, user, check_page)
            return _saved(request, found, changes or ["Nothing changed."])
    except _REFUSALS as refusal:
        error, status = _explain(refusal, form), 400
    except stale_pages.StalePageError as change:
        if _asks_to_save(request) and _is_stored(request, form, found):
            return _saved(request, found, ["Those changes have been saved already."])
        error, status, stored = str(change), 409, _stored_form(found)
        if _posted_form(request):
            form = form.merged_with(stored, request.POST)
            error += " The form now has those changes, and what you typed. Check it, and save."
        else:
            form = stored
    state = stale_pages.hidden_field(_stored_form(found).state())
    context = _context(request, form, error) | {"state": state}
    return frame.page(request, found, "edit", context, status)


def _saved(request: HttpRequest, competition: Competition, news: list[str]) -> HttpResponse:
    messages.success(request, " ".join([*news, *competition.definition.dates_in_words]))
    return redirect(competition)


def _asks_to_save(request: HttpRequest) -> bool:
    return request.method == "POST" and "add" not in request.POST


def _posted_form(request: HttpRequest) -> DefinitionForm | None:
    return DefinitionForm.posted(request.POST) if "name" in request.POST else None


def _stored_form(competition: Competition) -> DefinitionForm:
    return DefinitionForm.showing(competition.definition.model_dump())


def _uploaded(request: HttpRequest) -> yaml_file.Document | None:
    if not (upload := request.FILES.get("file")):
        return None
    upload.seek(0)
    return definition_file.parse(upload.read(yaml_file.MAX_BYTES + 1), upload.name or "the file")


def _definition(
    request: HttpRequest, form: DefinitionForm, existing: Competition | None
) -> Definition:
    """Return the checked definition in the file that was uploaded, or else in the form."""
    if document := _uploaded(request):
        return definition_file.definition_in(document, existing)
    if "name" not in request.POST:
        raise RefusedError("Choose a file.")
    return checking.check(form.values(), existing)


def _is_stored(request: HttpRequest, form: DefinitionForm, competition: Competition) -> bool:
    """Return whether the request asks for what is stored, as the second of two clicks does."""
    try:
        asked = _definition(request, form, competition)
    except _REFUSALS:
        return False
    stored, sender = competition.definition, account(request).username

    def organisers(definition: Definition) -> set[str]:
        return {name.lower() for name in [*definition.organisers, sender]}

    rest = asked.model_copy(update={"organisers": stored.organisers})
    return rest.model_dump() == stored.model_dump() and organisers(asked) == organisers(stored)


def _created_already(request: HttpRequest, form: DefinitionForm) -> Competition | None:
    """Return the user's own competition, if it is just what the request asks to create."""
    try:
        document = _uploaded(request)
    except yaml_file.FileMistakeError:
        return None
    slug = str((document.data if document else form.values()).get("slug"))
    own = Competition.objects.filter(organisers=account(request), released_at=None)
    found = own.filter(slug=slug).first() if slug.isprintable() else None
    return found if found and _is_stored(request, form, found) else None


def _explain(refusal: Exception, form: DefinitionForm) -> str:
    """Mark the form's mistakes at their fields, or return the message for the top of the page."""
    if isinstance(refusal, FaultsError):
        form.add_faults(refusal.faults)
        return ""
    return str(refusal)


def _context(request: HttpRequest, form: DefinitionForm, error: str) -> dict[str, Any]:
    return {"form": form, "error": error, "finals_keys": FINALS_KEYS, "sent": request.POST}
