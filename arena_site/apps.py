from django.apps import AppConfig


class SiteConfig(AppConfig):
    name = "arena_site"

    def ready(self) -> None:
        from arena_site.celery import app

        app.set_default()
