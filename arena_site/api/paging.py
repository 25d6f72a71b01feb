"""Keyset paging: a cursor holds the sort key of the last item, so deep pages are no slower."""

import base64
import json
import math
from typing import Any

from django.db.models import Q, QuerySet
from ninja import Field, Schema
from ninja.errors import HttpError

from arena_site.api.parameters import Text

MOST = 1000


class Paging(Schema):
    cursor: Text | None = Field(None, description="The previous page's next.")
    limit: int = Field(100, ge=1, le=MOST, description=f"Items on a page, up to {MOST:,}.")

    def page(self, rows: QuerySet[Any], order: dict[str, type]) -> dict[str, Any]:
        """Return one page of `rows` as `items`, and the cursor of the following page as `next`.

        `order` maps each sort field, written as for `order_by`, to its type. The last field must be
        unique.
        """
        if self.cursor:
            rows = rows.filter(_after(list(order), _read(self.cursor, list(order.values()))))
        found = list(rows.order_by(*order)[: self.limit + 1])
        items, cursor = found[: self.limit], None
        if len(found) > self.limit:
            key = [getattr(items[-1], field.lstrip("-")) for field in order]
            cursor = base64.urlsafe_b64encode(json.dumps(key).encode()).decode().rstrip("=")
        return {"items": items, "next": cursor}


def _read(cursor: str, types: list[type]) -> list[Any]:
    try:
        key = json.loads(base64.urlsafe_b64decode(cursor + "=="))
    except ValueError:
        key = None
    if not isinstance(key, list) or list(map(type, key)) != types or not all(map(_fits, key)):
        raise HttpError(422, "cursor: it must be the next of an earlier page of this list.")
    return key


def _fits(value: float) -> bool:
    return math.isfinite(value) if isinstance(value, float) else 0 <= value < 2**63


def _after(fields: list[str], key: list[Any]) -> Q:
    name = fields[0].lstrip("-")
    beyond = Q((f"{name}__{'lt' if fields[0].startswith('-') else 'gt'}", key[0]))
    return beyond | Q((name, key[0])) & _after(fields[1:], key[1:]) if key[1:] else beyond
