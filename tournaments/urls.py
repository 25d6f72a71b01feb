from django.urls import path

from tournaments import pages, stream

urlpatterns = [
    path("tournaments/", pages.runs, name="tournaments"),
    path("tournaments/<int:run_id>/", pages.run, name="run"),
    path("tournaments/<int:run_id>/publish/", pages.publish, name="publish_run"),
    path("events", stream.events, name="events"),
]
