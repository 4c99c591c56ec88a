"""Dataclasses that are cheap to define.

Importing `dataclasses`, and the six methods that it compiles for each class, would take a third of a commit's
start-up. These classes share their methods, and become real dataclasses when something asks for their fields.
"""

from __future__ import annotations

from collections.abc import Callable
from operator import attrgetter
from typing import TYPE_CHECKING, Any, NoReturn, TypeVar, dataclass_transform

__all__ = ["field", "frozen", "mutable", "replace"]

T = TypeVar("T")
_UNSET: Any = object()
_DATACLASS_ATTRIBUTES = ("__dataclass_fields__", "__dataclass_params__")


class _Field(dict[str, Any]):
    """The arguments of `dataclasses.field`."""


def _replace(value: Any, /, **changes: object) -> Any:
    names = getattr(value, "_field_options", None) or value.__dataclass_fields__
    return type(value)(**{name: getattr(value, name) for name in names if name not in changes}, **changes)


if TYPE_CHECKING:
    from dataclasses import field, replace
else:
    field, replace = _Field, _replace


@dataclass_transform(eq_default=False, field_specifiers=(field,))
def mutable(cls: type[T]) -> type[T]:
    """An object that is equal only to itself."""
    made: Any = cls
    options: dict[str, _Field] = dict(getattr(cls, "_field_options", {}))
    for name in cls.__annotations__:
        given = vars(cls).get(name, _UNSET)
        options[name] = (
            given if isinstance(given, _Field) else _Field() if given is _UNSET else _Field(default=given)
        )
        if "default" in options[name]:
            setattr(cls, name, options[name]["default"])
        elif given is not _UNSET:
            delattr(cls, name)
    names = tuple(options)
    made._field_options = options
    for name in _DATACLASS_ATTRIBUTES:
        setattr(cls, name, _OnDemand(cls, name))
    made.__init__ = _initialiser(cls.__name__, options)
    made.__repr__ = lambda self: (
        f"{cls.__name__}({', '.join(f'{name}={getattr(self, name)!r}' for name in names)})"
    )
    return cls


@dataclass_transform(frozen_default=True, field_specifiers=(field,))
def frozen(cls: type[T]) -> type[T]:
    """A value: it cannot change, and is equal to another with the same fields."""
    made: Any = mutable(cls)
    options = {name: each for name, each in made._field_options.items() if each.get("compare", True)}
    compared = attrgetter("__class__", *options)
    hashed = attrgetter("__class__", *(name for name, each in options.items() if each.get("hash", True)))
    made.__eq__ = lambda self, other: (
        compared(self) == compared(other) if type(other) is cls else NotImplemented
    )
    made.__hash__ = lambda self: hash(hashed(self))
    made.__setattr__ = made.__delattr__ = _refuse
    return cls


def _initialiser(owner: str, options: dict[str, _Field]) -> Callable[..., None]:
    names, known = tuple(options), frozenset(options)
    blank = {name: each.get("default", _UNSET) for name, each in options.items()}
    unset = tuple(
        (name, each.get("default_factory")) for name, each in options.items() if "default" not in each
    )

    def initialise(self: object, *given: object, **named: object) -> None:
        values = self.__dict__
        values.update(blank)
        values.update(zip(names, given, strict=False))
        values.update(named)
        if len(given) > len(names) or (
            named and not (known.issuperset(named) and named.keys().isdisjoint(names[: len(given)]))
        ):
            raise TypeError(f"{owner} takes each of these once: {', '.join(names)}")
        for name, factory in unset:
            if values[name] is _UNSET:
                if factory is None:
                    raise TypeError(f"{owner} needs `{name}`")
                values[name] = factory()

    return initialise


class _OnDemand:
    """Stands for one of a dataclass's own attributes until that is read, by pydantic or a user of the API."""

    def __init__(self, owner: Any, name: str) -> None:
        self._owner, self._name = owner, name

    def __get__(self, _value: object, _type: object) -> object:
        import dataclasses

        owner = self._owner
        fields = [
            (name, _annotation(owner, name), dataclasses.field(**each))
            for name, each in owner._field_options.items()
        ]
        twin = dataclasses.make_dataclass(owner.__name__, fields, init=False, repr=False, eq=False)
        for name in _DATACLASS_ATTRIBUTES:
            setattr(owner, name, getattr(twin, name))
        return getattr(twin, self._name)


def _annotation(owner: type, name: str) -> Any:
    return next(
        found[name] for each in owner.__mro__ if name in (found := getattr(each, "__annotations__", {}))
    )


def _refuse(self: object, name: str, *_value: object) -> NoReturn:
    from dataclasses import FrozenInstanceError

    raise FrozenInstanceError(f"{type(self).__name__} is frozen, so `{name}` cannot change")
