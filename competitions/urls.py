from django.urls import path

from competitions.pages import defining, joining, listed_teams, organising, public, team

urlpatterns = [
    path("", public.competitions, name="competitions"),
    path("new/", defining.new, name="new_competition"),
    path("new/guide/", public.guide, name="competition_guide"),
    path("<slug:competition>/", public.competition, name="competition"),
    path("<slug:competition>/record/", public.record, name="competition_record"),
    path("<slug:competition>/matches/", public.matches, name="competition_matches"),
    path("<slug:competition>/schedule/", public.schedule, name="competition_schedule"),
    path("<slug:competition>/edit/", defining.edit, name="edit_competition"),
    path("<slug:competition>/organise/", organising.organise, name="organise"),
    *(
        path(
            f"<slug:competition>/organise/keys.{form}",
            listed_teams.download,
            {"form": form},
            name=f"team_keys_{form}",
        )
        for form in ("csv", "xlsx")
    ),
    path("<slug:competition>/join/", joining.join, name="join_competition"),
    path("<slug:competition>/teams/<int:team_id>/", team.team, name="team"),
]
