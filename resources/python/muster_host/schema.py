"""A JSON Schema from a method's annotations."""

from __future__ import annotations

import ast
import inspect
import json
import types
import typing
from collections import abc
from enum import Enum
from typing import Any, Callable

from .channel import Json, to_json

_SCALARS = {str: "string", int: "integer", float: "number", bool: "boolean", type(None): "null"}
_UNIONS = (typing.Union, getattr(types, "UnionType", typing.Union))


class _UnionsForOldPython(ast.NodeTransformer):
    """Python 3.9 accepts `int | None` as a postponed annotation, but cannot evaluate it."""

    def visit_BinOp(self, node: ast.BinOp) -> ast.AST:
        sides = ast.Tuple([self.visit(node.left), self.visit(node.right)], ast.Load())
        return ast.Subscript(ast.Name("Union", ast.Load()), sides, ast.Load())


def _evaluated(hint: Any, names: Json) -> Any:
    """A name that cannot be found, such as one imported for type checkers alone, allows any value."""
    if isinstance(hint, typing.ForwardRef):
        hint = hint.__forward_arg__
    if not isinstance(hint, str):
        return hint
    try:
        tree = ast.fix_missing_locations(_UnionsForOldPython().visit(ast.parse(hint, mode="eval")))
        value = eval(compile(tree, "<annotation>", "eval"), {**vars(typing), **names})
    except Exception:
        return Any
    return Any if value == hint else _evaluated(value, names)


def _schema(hint: Any, names: Json, depth: int = 0) -> Json:
    hint = _evaluated(hint, names)
    origin, args = typing.get_origin(hint) or hint, typing.get_args(hint)

    def inner(part: Any) -> Json:
        # A type alias may refer to itself.
        return _schema(part, names, depth + 1) if depth < 6 else {}

    if origin is typing.Annotated:
        notes = [note for note in args[1:] if isinstance(note, str)]
        return {**inner(args[0]), **({"description": notes[0]} if notes else {})}
    if origin is typing.Literal:
        return _choice(list(args))
    if origin in _UNIONS:
        return _either([inner(arg) for arg in args])
    if not isinstance(origin, type):
        return {}
    if issubclass(origin, Enum):
        return _choice([member.value for member in origin])
    if origin in _SCALARS:
        return {"type": _SCALARS[origin]}
    if issubclass(origin, abc.Mapping):
        values = inner(args[1]) if len(args) == 2 else {}
        return {"type": "object", **({"additionalProperties": values} if values else {})}
    if issubclass(origin, abc.Iterable) and origin is not bytes:
        alike = len({repr(arg) for arg in args if arg is not ...}) == 1
        return {"type": "array", "items": inner(args[0]) if alike else {}}
    return {}


def _choice(values: list[Any]) -> Json:
    kinds = {_SCALARS.get(type(value)) for value in values}
    return {**({"type": kinds.pop()} if len(kinds) == 1 and None not in kinds else {}), "enum": values}


def _either(schemas: list[Json]) -> Json:
    return {"anyOf": schemas} if all(schemas) else {}


def _named_parameters(method: Callable[..., Any]) -> tuple[list[inspect.Parameter], Json]:
    parameters = list(inspect.signature(method).parameters.values())[1:]
    named = [p for p in parameters if p.kind in (p.POSITIONAL_OR_KEYWORD, p.KEYWORD_ONLY)]
    return named, getattr(inspect.unwrap(method), "__globals__", {})


def schema_of(method: Callable[..., Any]) -> Json:
    parameters, names = _named_parameters(method)
    properties: Json = {}
    required = []
    for parameter in parameters:
        schema = _schema(parameter.annotation, names)
        choices = [choice for choice in schema.get("anyOf", []) if choice != {"type": "null"}]
        nullable = len(choices) < len(schema.get("anyOf", []))
        if nullable:
            # Small models do better leaving a parameter out than choosing between a type and null.
            del schema["anyOf"]
            schema.update(choices[0] if len(choices) == 1 else _either(choices))
        if parameter.default is parameter.empty:
            if not nullable:
                required.append(parameter.name)
        elif isinstance(parameter.default, (str, int, float, list, tuple, dict, Enum)):
            try:
                schema["default"] = json.loads(to_json(parameter.default))
            except (TypeError, ValueError):
                pass  # Such as infinity. Python still applies it.
        properties[parameter.name] = schema
    return {"type": "object", "properties": properties, "required": required}


def arguments_for(method: Callable[..., Any], given: Json) -> Json:
    """Drops what the method does not take, makes members of enums, and gives None for a missing Optional."""
    parameters, names = _named_parameters(method)
    takes_any = inspect.unwrap(method).__code__.co_flags & inspect.CO_VARKEYWORDS
    arguments = dict(given) if takes_any else {}
    for parameter in parameters:
        if parameter.name not in given and parameter.default is not parameter.empty:
            continue
        value = given.get(parameter.name)
        hint = _evaluated(parameter.annotation, names)
        for kind in typing.get_args(hint) if typing.get_origin(hint) in _UNIONS else [hint]:
            if isinstance(kind, type(Enum)) and value in [member.value for member in kind]:
                value = kind(value)
        arguments[parameter.name] = value
    return arguments
