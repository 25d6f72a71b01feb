from django.urls import path

from tournaments.pages import differences, runs, stream

urlpatterns = [
    path("tournaments/", runs.runs, name="tournaments"),
    path("tournaments/difference/", differences.difference, name="run_difference"),
    path("tournaments/<int:run_id>/", runs.run, name="run"),
    path("tournaments/<int:run_id>/publish/", runs.publish, name="publish_run"),
    path("tournaments/<int:run_id>/report.<slug:form>", runs.report_file, name="run_report"),
    path("events", stream.events, name="events"),
]
