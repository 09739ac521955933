"""Adds a module to every page, for the trial that changes pages under a replay."""

from collections.abc import Callable

from django.http import HttpRequest, HttpResponse

TAG = b'<script type="module" src="/static/injected/main.js"></script>'

View = Callable[[HttpRequest], HttpResponse]


def middleware(view: View) -> View:
    def with_module(request: HttpRequest) -> HttpResponse:
        response = view(request)
        response.content = response.content.replace(b"</head>", TAG + b"</head>", 1)
        return response

    return with_module
