"""What the routes know of the application and of the request in hand."""

from flask import current_app, g

from bytetell.server.capacity import Job
from bytetell.server.settings import Settings


def current_settings() -> Settings:
    settings: Settings = current_app.config["SETTINGS"]
    return settings


def start_job(*, long: bool) -> Job:
    """Admits the request, or raises `busy`. What the job holds is let go when the request ends."""
    g.job = job = Job(current_app.config["CAPACITY"], long=long)
    return job


def end_job(_error: BaseException | None) -> None:
    if job := g.pop("job", None):
        job.end()
