"""Layers to `Settings`. A mistake is named by its file and key, with the nearest valid spelling."""

from __future__ import annotations

import dataclasses
import json
import re
import typing
from collections import Counter
from collections.abc import Sequence
from functools import cache, reduce
from itertools import chain, filterfalse
from typing import Any

from pydantic import TypeAdapter, ValidationError
from pydantic_core import ErrorDetails

from greengate import globs
from greengate.config.layers import Layer, Table, merge
from greengate.config.settings import Settings
from greengate.errors import GreengateError, nearest
from greengate.model import REVIEW_RULES


@cache
def _adapter() -> TypeAdapter[Settings]:
    return TypeAdapter(Settings)


def validate(layers: Sequence[Layer]) -> Settings:
    """The settings that these layers make, the weakest first."""
    tables = [layer.table() for layer in layers]
    for layer, table in zip(layers, tables, strict=True):
        _build(table, layer.origin)
    return _build(reduce(merge, tables, {}), "the configuration")


def json_schema() -> dict[str, Any]:
    schema = _adapter().json_schema()
    schema["properties"]["review"]["propertyNames"] = {"enum": list(REVIEW_RULES)}
    return {"$schema": "https://json-schema.org/draft/2020-12/schema", **schema}


def _build(table: Table, origin: str) -> Settings:
    try:
        # Through JSON, where a strict reading still takes a list for a tuple and a string for an enum.
        settings = _adapter().validate_json(json.dumps(table, default=lambda date: {}), strict=True)
    except ValidationError as error:
        raise _explained(error.errors()[0], origin) from None
    for rule in settings.review:
        if rule not in REVIEW_RULES:
            raise GreengateError(
                f"{origin}: `review.{rule}` is not a review rule.", nearest(rule, REVIEW_RULES)
            )
    for name, count in Counter(check.id for check in settings.checks).items():
        if count > 1:
            raise GreengateError(f"{origin}: two checks have the id `{name}`.", "Rename one.")
    scopes = [each.paths or () for each in settings.checks] + [each.paths for each in settings.ignore_rules]
    for pattern in filterfalse(_is_a_pattern, chain(settings.ignore, *scopes)):
        raise GreengateError(
            f"{origin}: `{pattern}` is not a valid gitignore pattern.",
            "Write it as in a .gitignore, with `/` between folders.",
        )
    return settings


def _is_a_pattern(pattern: str) -> bool:
    try:
        globs.gitignore((pattern,))
    except (ValueError, re.error):
        return False
    # As git reads `src\old`, it would quietly select nothing.
    return not re.search(r"\\\w", pattern)


def _explained(error: ErrorDetails, origin: str) -> GreengateError:
    key, siblings = _key_at(error["loc"])
    if error["type"] in ("unexpected_keyword_argument", "extra_forbidden"):
        return GreengateError(
            f"{origin}: `{key}` is not a setting.", nearest(str(error["loc"][-1]), siblings)
        )
    if error["type"] == "missing":
        return GreengateError(f"{origin}: `{key}` is missing.", "Add it.")
    problem = f"{origin}: `{key}` cannot be {json.dumps(error['input'], ensure_ascii=False)[:80]}."
    if error["type"] in ("enum", "literal_error"):
        return GreengateError(
            problem, nearest(str(error["input"]), error["ctx"]["expected"].split("'")[1::2])
        )
    return GreengateError(problem, error["msg"].replace("Input", "It").replace("an object", "a table") + ".")


def _key_at(location: Sequence[int | str]) -> tuple[str, list[str]]:
    """The key as a user writes it, and the keys that are valid beside it."""
    key, siblings = "", list[str]()
    kind: Any = Settings
    for part in location:
        if isinstance(part, int):
            key, kind = f"{key}[{part + 1}]", typing.get_args(kind)[0] if typing.get_args(kind) else None
        elif isinstance(kind, type) and dataclasses.is_dataclass(kind):
            types = {field.name: field.type for field in dataclasses.fields(kind)}
            key, siblings, kind = f"{key}.{part}", list(types), types.get(part)
        elif key == ".review":
            key += f".{part}"
    return key.removeprefix("."), siblings
