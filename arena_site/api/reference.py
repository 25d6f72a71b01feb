"""The OpenAPI description as a page. Rendered here, it needs no script and no other host."""

from collections.abc import Iterator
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
            "routes": [
                _route(method, path, operation, named)
                for path, operations in description["paths"].items()
                for method, operation in operations.items()
            ],
            "objects": [
                (name, [(key, _type(field, named)) for key, field in schema["properties"].items()])
                for name, schema in sorted(named.items())
                if name.endswith("Out")
            ],
        }
        return render(request, "api/reference.html", context)


def _route(method: str, path: str, operation: Node, named: Node) -> Node:
    parameters = [
        _parameter(each["name"], each["schema"], each["required"], named)
        for each in operation["parameters"]
    ]
    (success,) = operation["responses"].values()
    answer, needs_key = _json_of(success), "security" in operation
    return {
        "method": method.upper(),
        "path": path,
        "description": operation["description"],
        "needs_key": needs_key,
        "tables": [
            *([("Parameter", parameters)] if parameters else []),
            *(("Key of the body", keys) for keys in _bodies(operation, named)),
        ],
        "opens_as_it_is": not (needs_key or any(each["required"] for each in parameters)),
        "answer": _type(answer, named) if "$ref" in answer else "",
    }


def _bodies(operation: Node, named: Node) -> Iterator[list[Node]]:
    """Yield the keys of each shape that the request's body may have."""
    body = _json_of(operation.get("requestBody", {}))
    for option in body.get("oneOf") or body.get("anyOf") or [body]:
        if schema := named.get(option.get("$ref", "").rpartition("/")[2]):
            keys = [
                _parameter(key, field, key in schema.get("required", ()), named)
                for key, field in schema["properties"].items()
            ]
            yield sorted(keys, key=lambda each: not each["required"])


def _json_of(message: Node) -> Node:
    return dict(message.get("content", {}).get("application/json", {}).get("schema", {}))


def _parameter(name: str, schema: Node, required: bool, named: Node) -> Node:
    given = {"default": schema.get("default"), "description": schema.get("description", "")}
    return given | {"name": name, "type": _type(schema, named), "required": required}


def _type(schema: Node, named: Node) -> str:
    if "$ref" in schema:
        name: str = schema["$ref"].rpartition("/")[2]
        return " | ".join(named[name].get("enum", [name]))
    if options := schema.get("anyOf") or schema.get("allOf"):
        return " | ".join(_type(option, named) for option in options)
    if "items" in schema:
        return f"list of {_type(schema['items'], named)}"
    return " | ".join(map(str, schema.get("enum") or [schema.get("const", schema["type"])]))
