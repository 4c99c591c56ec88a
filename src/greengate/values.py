"""Frozen dataclasses that are cheap to define.

`dataclass(frozen=True)` compiles six methods for each class, which for a commit's fifty classes takes a quarter
of our start-up. These are the same dataclasses, with methods that all of them share.
"""

from __future__ import annotations

from dataclasses import MISSING, FrozenInstanceError, dataclass, field, fields
from operator import attrgetter
from typing import Any, NoReturn, TypeVar, dataclass_transform

T = TypeVar("T")


@dataclass_transform(frozen_default=True, field_specifiers=(field,))
def frozen(cls: type[T]) -> type[T]:
    made: Any = cls
    made.__doc__ = cls.__doc__ or cls.__name__  # Or `dataclass` would work one out from a signature.
    dataclass(made, init=False, repr=False, eq=False)
    every = fields(made)
    names = tuple(each.name for each in every)
    known = frozenset(names)
    blank = {each.name: each.default for each in every}
    unset: tuple[tuple[str, Any], ...] = tuple(
        (each.name, each.default_factory) for each in every if each.default is MISSING
    )
    compared = attrgetter("__class__", *(each.name for each in every if each.compare))
    hashed = attrgetter(
        "__class__", *(each.name for each in every if each.compare and each.hash is not False)
    )

    def initialise(self: object, *given: object, **named: object) -> None:
        values = self.__dict__
        values.update(blank)
        values.update(zip(names, given, strict=False))
        values.update(named)
        if len(given) > len(names) or (
            named and not (known.issuperset(named) and named.keys().isdisjoint(names[: len(given)]))
        ):
            raise TypeError(f"{cls.__name__} takes each of these once: {', '.join(names)}")
        for name, factory in unset:
            if values[name] is MISSING:
                if factory is MISSING:
                    raise TypeError(f"{cls.__name__} needs `{name}`")
                values[name] = factory()

    made.__init__ = initialise
    made.__eq__ = lambda self, other: (
        compared(self) == compared(other) if type(other) is cls else NotImplemented
    )
    made.__hash__ = lambda self: hash(hashed(self))
    made.__repr__ = lambda self: (
        f"{cls.__name__}({', '.join(f'{name}={getattr(self, name)!r}' for name in names)})"
    )
    made.__setattr__ = made.__delattr__ = _refuse
    return cls


def _refuse(self: object, name: str, *_value: object) -> NoReturn:
    raise FrozenInstanceError(f"{type(self).__name__} is frozen, so `{name}` cannot change")
