from importlib import import_module

from django.apps import AppConfig


class MemorysiteConfig(AppConfig):
    name = "memorysite"

    def ready(self) -> None:
        # Jobs are sent through Celery's default app, in commands as well as in the web process.
        import_module("memorysite.celery")
