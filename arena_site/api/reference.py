"""The OpenAPI description as a page. Rendered here, it needs no script and no other host."""

from typing import Any

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from ninja import NinjaAPI
from ninja.openapi.docs import DocsBase

Node = dict[str, Any]


class Page(DocsBase):
    def render_page(self, request: HttpRequest, api: NinjaAPI, **kwargs: Any) -> HttpResponse:
        description = api.get_openapi_schema()
        named = description["components"]["schemas"]
        context = {
            "openapi_url": self.get_openapi_url(api, kwargs),
            "routes": [_route(path, at["get"], named) for path, at in description["paths"].items()],
            "objects": [
                (name, [(key, _type(field, named)) for key, field in schema["properties"].items()])
                for name, schema in sorted(named.items())
                if name.endswith("Out")
            ],
        }
        return render(request, "api/reference.html", context)


def _route(path: str, operation: Node, named: Node) -> Node:
    parameters = [
        each | {"type": _type(each["schema"], named), "default": each["schema"].get("default")}
        for each in operation["parameters"]
    ]
    body = operation["responses"][200].get("content", {}).get("application/json")
    return {
        "path": path,
        "description": operation["description"],
        "parameters": parameters,
        "opens_as_it_is": not any(each["required"] for each in parameters),
        "answer": _type(body["schema"], named) if body else "",
    }


def _type(schema: Node, named: Node) -> str:
    if "$ref" in schema:
        name: str = schema["$ref"].rpartition("/")[2]
        return " | ".join(named[name].get("enum", [name]))
    if options := schema.get("anyOf") or schema.get("allOf"):
        return " | ".join(_type(option, named) for option in options)
    if "items" in schema:
        return f"list of {_type(schema['items'], named)}"
    return " | ".join(schema.get("enum") or [schema["type"]])
