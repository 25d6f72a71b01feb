from django.urls import path

from tournaments.pages import (
    boards,
    differences,
    downloads,
    remote_models,
    runs,
    starting,
    steering,
    stream,
)

urlpatterns = [
    path("tournaments/", runs.runs, name="tournaments"),
    path("tournaments/yours/", runs.own_runs, name="own_runs"),
    path("tournaments/difference/", differences.difference, name="run_difference"),
    path("models/compare/", starting.compare, name="compare_models"),
    path("models/<int:player_id>/evaluate/", starting.evaluate, name="evaluate_model"),
    path("suites/", boards.board, name="suites"),
    path("suites/<slug:suite>/", boards.board, name="suite"),
    path("tournaments/<int:run_id>/", runs.run, name="run"),
    path("tournaments/<int:run_id>/publish/", steering.publish, name="publish_run"),
    path("tournaments/<int:run_id>/stop/", steering.stop, name="stop_run"),
    path("tournaments/<int:run_id>/resume/", steering.resume, name="resume_run"),
    path("tournaments/<int:run_id>/records/<str:name>", downloads.record, name="run_record"),
    path(
        "tournaments/<int:run_id>/waiting/<int:contestant_id>-<slug:signature>",
        remote_models.waiting,
        name="run_waiting",
    ),
    path("tournaments/<int:run_id>/report.<slug:form>", downloads.report, name="run_report"),
    path("events", stream.events, name="events"),
]
