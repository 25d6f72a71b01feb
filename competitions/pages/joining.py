"""The page on which somebody starts a team, or joins one."""

from django.contrib.auth.decorators import login_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect

from arena_lib import double_clicks
from arena_lib.limits import Limit
from arena_lib.signed_in import account
from competitions.actions import teams
from competitions.actions.locking import locked
from competitions.models import Competition, RefusedError, Team
from competitions.pages import frame, new_keys
from competitions.pages.frame import posted, posted_id

NEW_TEAMS = Limit("new teams from one account", 10, 3600)


@login_required
def join(request: HttpRequest, competition: str) -> HttpResponse:
    found, error = frame.find(competition), ""
    if request.method == "POST":
        try:
            with locked(found):
                return redirect(_join(request, found))
        except RefusedError as refusal:
            error = str(refusal)
    elif own := found.team_of(request.user):
        return redirect(own)
    invitations = found.members.filter(user=account(request), accepted=False)
    context = {
        "invitations": invitations.select_related("team"),
        "error": error,
        "nonce": double_clicks.hidden_field(),
    }
    return frame.page(request, found, "join", context, 400 if error else 200)


def _join(request: HttpRequest, competition: Competition) -> Team | Competition:
    match request.POST.get("action"):
        case "sign_up":
            return _sign_up(request, competition)
        case "key":
            holder = teams.holder_of(posted(request, "key"))
            if holder.competition != competition:
                raise RefusedError(f"That key is for a team of {holder.competition}.")
            teams.join(holder, account(request))
            return holder
        case "accept" | "decline" as answer:
            return _answer_invitation(request, competition, accepts=answer == "accept")
    raise RefusedError("Choose what to do.")


def _sign_up(request: HttpRequest, competition: Competition) -> Team:
    user, name = account(request), posted(request, "name")
    key = new_keys.for_form(request, name)
    team = teams.with_key(key)
    if team is None or team != competition.team_of(user):
        if why := NEW_TEAMS.refusal(user.pk):
            raise RefusedError(why)
        team = teams.sign_up(competition, name, posted(request, "division"), key, user)
    new_keys.remember(request, team, key)
    return team


def _answer_invitation(
    request: HttpRequest, competition: Competition, *, accepts: bool
) -> Team | Competition:
    own = competition.members.filter(user=account(request), team=posted_id(request, "team"))
    member = own.first()
    if accepts:
        if member is None:
            raise RefusedError("That invitation has been withdrawn or declined.")
        teams.join(member.team, account(request))
        return member.team
    if member and member.accepted:
        raise RefusedError(f"Nothing was done, because you have joined {member.team} meanwhile.")
    if member:
        teams.remove(member)
    return competition
