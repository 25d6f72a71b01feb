"""Creating and editing a competition, with the form or with a file."""

from typing import Any

from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render

from arena_lib import yaml_file
from competitions.actions import defining, rulings
from competitions.config import checking, definition_file
from competitions.config.definition import FINALS_KEYS, Definition
from competitions.models import Competition, RefusedError
from competitions.pages import frame
from competitions.pages.definition_form import NEW, DefinitionForm
from competitions.pages.frame import account


@login_required
def new(request: HttpRequest) -> HttpResponse:
    start = NEW
    if "example" in request.GET:
        start = Definition.model_validate(
            definition_file.read(definition_file.EXAMPLE).data
        ).model_dump()
    answer = _submit(request, DefinitionForm.showing(start), None)
    if isinstance(answer, HttpResponse):
        return answer
    return render(
        request, "competitions/new.html", answer, status=400 if answer["refused"] else 200
    )


@login_required
def edit(request: HttpRequest, competition: str) -> HttpResponse:
    found = frame.organised(request, competition)
    answer = _submit(request, DefinitionForm.showing(found.definition.model_dump()), found)
    if isinstance(answer, HttpResponse):
        return answer
    return frame.page(request, found, "edit", answer, 400 if answer["refused"] else 200)


def _submit(
    request: HttpRequest, form: DefinitionForm, existing: Competition | None
) -> HttpResponse | dict[str, Any]:
    """A redirect once it is saved, and otherwise the page's context."""
    error = ""
    if "name" in request.POST:
        form = DefinitionForm.posted(request.POST)
    try:
        if upload := request.FILES.get("file"):
            raw, name = upload.read(yaml_file.MAX_BYTES + 1), upload.name or "the file"
            document = definition_file.parse(raw, name)
            return _save(request, definition_file.definition_in(document, existing), existing)
        if "name" in request.POST and "add" not in request.POST:
            return _save(request, checking.check(form.values(), existing), existing)
        if request.method == "POST" and "add" not in request.POST:
            error = "Choose a file."
    except checking.DefinitionError as mistakes:
        form.add_faults(mistakes.faults)
    except (yaml_file.FileMistakeError, RefusedError) as refusal:
        error = str(refusal)
    refused = bool(error) or form.refused
    return {"form": form, "error": error, "refused": refused, "finals_keys": FINALS_KEYS}


def _save(
    request: HttpRequest, definition: Definition, existing: Competition | None
) -> HttpResponse:
    user = account(request)
    if existing is None:
        return redirect(defining.create(definition, user.username, user))
    reason = rulings.checked(request.POST.get("reason", ""))
    changes = defining.update(existing, definition, user.username, reason, user)
    messages.success(request, " ".join(changes) or "Nothing changed.")
    return redirect(existing)
