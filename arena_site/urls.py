from django.contrib import admin
from django.urls import include, path

from agents.pages import registering
from arena_site import api
from arena_site.pages import account, games, home, model_editing, model_forms, owned_models
from arena_site.server import health
from competitions.actions import entries
from competitions.pages import withheld_matches
from leaderboard.pages import board, citing, names, player
from matches.pages import browsing, drawings, forks, playing, viewing

admin.site.site_header = admin.site.site_title = "Arena admin"

urlpatterns = [
    path("", home.home, name="home"),
    path("play/", playing.play, name="play"),
    path("play/queue/", playing.waiting, name="queue"),
    path("play/invitation/<str:code>/", playing.invitation, name="invitation"),
    path("matches/", browsing.matches, name="matches"),
    path("matches/<int:match_id>/", withheld_matches.match, name="match"),
    path(
        "matches/<int:match_id>/game.<slug:extension>", withheld_matches.download, name="download"
    ),
    path("drawings.css", drawings.stylesheet, name="drawings_css"),
    path("matches/<int:match_id>/fork/", forks.fork, name="fork"),
    path("matches/<int:match_id>/rematch/", playing.rematch, name="rematch"),
    path("matches/<int:match_id>/report/", playing.report, name="report"),
    path("matches/<int:match_id>/rating/", playing.rating, name="match_rating"),
    path("watch/", viewing.watch, name="watch"),
    path("games/", games.games, name="games"),
    path("games/<path:game_id>/", games.game, name="game"),
    path("leaderboard/", board.leaderboard, name="leaderboard"),
    path("leaderboard/method/", board.method, name="method"),
    path("leaderboard/cite/", citing.cite, name="cite"),
    path("leaderboard/cited/<slug:key>/", citing.snapshot),
    path("leaderboard/cited/<slug:key>/data", citing.data, name="snapshot_data"),
    path("players/<slug:slug>/", player.player, name="player"),
    path("player-names/", names.suggestions, name="player_names"),
    path("register_model", registering.register_model, {"register": entries.register}),
    path("register_mgc_model", registering.register_model, {"register": entries.register}),
    path("account/", account.account, name="account"),
    path("account/data.zip", account.data, name="account_data"),
    path("account/delete/", account.delete, name="delete_account"),
    path("accounts/", include("allauth.urls")),
    path("models/", owned_models.models, name="models"),
    path("models/new/", model_forms.new, name="new_model"),
    path("models/claim/", owned_models.claim, name="claim_model"),
    path("models/test/", model_forms.test, name="test_model"),
    path("models/<int:player_id>/", owned_models.model, name="model"),
    path("models/<int:player_id>/edit/", model_editing.edit, name="edit_model"),
    path("models/<int:player_id>/test/", model_forms.test, name="test_model"),
    path("", include("tournaments.urls")),
    path("competitions/", include("competitions.urls")),
    path("api/v1/", api.api.urls),
    path("healthz", health.healthz),
    path("metrics", health.metrics),
    path("admin/", admin.site.urls),
]
