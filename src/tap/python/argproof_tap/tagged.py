"""Writes what a handler got in the tagged form of src/json/tagged.ts.

An annotation such as `date` or `set[str]` asks pydantic for another Python type, not for another
value. Such a value is written {"$argproof": TYPE, "json": …}, and is compared by its `json`.
"""

import dataclasses
import json
import math
import re
from collections import deque
from collections.abc import Iterable, Mapping
from enum import Enum
from functools import cache
from typing import Any

TAG = "$argproof"
TAG_LIKE = re.compile(r"\$+argproof")
MAX_DEPTH = 200


def tagged_text(arguments: Mapping[str, object], sent: Mapping[str, object]) -> str:
    return json.dumps(_tag(arguments, sent, ()), separators=(",", ":"), ensure_ascii=False)


def field_key(name: str, alias: Any) -> str:
    """The key that pydantic advertises a field under: its first alias that is a plain name."""
    if hasattr(alias, "convert_to_aliases"):
        alias = alias.convert_to_aliases()
    if isinstance(alias, list):
        paths = (path for path in alias if isinstance(path, list) and len(path) == 1)
        alias = next(paths, [name])[0]
    return alias or name


def _tag(value: Any, sent: object, ancestors: tuple[int, ...]) -> object:
    """`sent` is what the request had in the same place."""
    if isinstance(value, Enum):
        return _tag(value.value, sent, ancestors)
    if value is None or isinstance(value, (str, int)):
        return value
    if isinstance(value, float):
        is_plain = math.isfinite(value) and not value.is_integer()
        return value if is_plain else {TAG: "float", "value": float.__repr__(value)}
    if id(value) in ancestors or len(ancestors) > MAX_DEPTH:
        return {TAG: "circular"}
    ancestors = (*ancestors, id(value))
    if getattr(value, "__pydantic_root_model__", False):
        return _tag(value.root, sent, ancestors)
    if (members := _members_of(value)) is not None:
        given = sent if isinstance(sent, dict) else {}
        return {_escaped(key): _tag(member, given.get(key), ancestors) for key, member in members}
    if isinstance(value, (list, tuple, deque, set, frozenset)):
        return _tag_items(value, sent if isinstance(sent, list) else [], ancestors)
    return _tag_scalar(value, sent)


def _escaped(key: str) -> str:
    return f"${key}" if TAG_LIKE.fullmatch(key) else key


def _members_of(value: Any) -> Iterable[tuple[str, object]] | None:
    """The members of a mapping, model or dataclass, under the keys that its schema gives them."""
    if isinstance(value, Mapping):
        return ((_key_text(key), member) for key, member in value.items())
    if (fields := getattr(type(value), "__pydantic_fields__", None)) is not None:
        keys = {name: field_key(name, field.validation_alias) for name, field in fields.items()}
    elif dataclasses.is_dataclass(value):
        keys = {field.name: field.name for field in dataclasses.fields(value) if field.init}
    else:
        return None
    members = {key: getattr(value, name) for name, key in keys.items() if hasattr(value, name)}
    return (members | (getattr(value, "__pydantic_extra__", None) or {})).items()


def _key_text(key: object) -> str:
    return key if type(key) is str else str(next(iter(_as_json({key: None}))))


def _tag_items(value: Any, sent: list[object], ancestors: tuple[int, ...]) -> object:
    items = _in_order_of(sent, value) if isinstance(value, (set, frozenset)) else value
    tagged = [_tag(item, sent[at] if at < len(sent) else None, ancestors) for at, item in enumerate(items)]
    return tagged if isinstance(value, list) else {TAG: type(value).__name__, "json": tagged}


def _in_order_of(sent: list[object], items: Iterable[object]) -> list[object]:
    """A set has no order, so it is shown in the one that it was sent in."""
    places = {str(item): at for at, item in reversed(list(enumerate(sent)))}

    def place(item: object) -> tuple[int, str]:
        text = str(_as_json(item))
        return places.get(text, len(sent)), text

    return sorted(items, key=place)


def _tag_scalar(value: Any, sent: object) -> object:
    tag = {TAG: type(value).__name__}
    if _spells(sent, value):
        return tag | {"json": sent}
    # pydantic writes a secret as stars. An object's repr is never used, since it may show one.
    spelled = _as_json(value)
    return tag if spelled is None else tag | {"json": spelled}


def _spells(sent: object, value: Any) -> bool:
    """Whether `sent` is one of the JSON spellings of this very value, as "…Z" and "…+00:00" both are."""
    try:
        return bool(_adapter_for(value.__class__).validate_json(json.dumps(sent), strict=True) == value)
    except Exception:
        return False


@cache
def _adapter_for(kind: type) -> Any:
    from pathlib import Path

    from pydantic import TypeAdapter

    return TypeAdapter(Path if issubclass(kind, Path) else kind)


def _as_json(value: object) -> Any:
    """As pydantic writes it in a schema's `default`; None for what it can't write."""
    from pydantic_core import to_jsonable_python

    try:
        # An iterator would be used up by the writing.
        return None if hasattr(value, "__next__") else to_jsonable_python(value)
    except Exception:
        return None
