"""Values kept by key. An entry that is damaged, or that other code wrote, is a miss."""

from __future__ import annotations

import hashlib
import io
import os
import pickle
import sys
from collections.abc import Callable, Iterator
from contextlib import suppress
from enum import Enum
from functools import cache
from pathlib import Path
from typing import Any, TypeVar

from greengate import __version__
from greengate.store import places

T = TypeVar("T")
_CHECKSUM_SIZE = 32


def digest(*parts: object) -> str:
    """A key made from values whose `repr` is the same on every machine."""
    return hashlib.sha256(ascii(parts).encode()).hexdigest()[:32]


@cache
def _code_digest() -> str:
    """Stands in for a version, which an install from git does not change."""
    package = Path(__file__).parent.parent
    return hashlib.sha256(b"".join(_recorded_digests(package) or _sources(package))).hexdigest()


def _recorded_digests(package: Path) -> list[bytes]:
    """The installer's list is one read, where the files are hundreds. A checkout has none."""
    try:
        record = (package.parent / f"greengate_hooks-{__version__}.dist-info/RECORD").read_bytes()
    except OSError:
        return []
    return sorted(line for line in record.split() if line.startswith(b"greengate/") and b".py," in line)


def _sources(package: Path) -> Iterator[bytes]:
    for parent, folders, files in os.walk(package):
        folders[:] = sorted(set(folders) - {"__pycache__"})
        for name in sorted(files):
            if name.endswith((".py", ".txt")):
                with open(os.path.join(parent, name), "rb", buffering=0) as file:
                    yield file.read()


class _Values(pickle.Unpickler):
    """Builds our own frozen values and nothing else: a CI cache may come from another machine."""

    def find_class(self, module: str, name: str) -> Any:
        found = getattr(sys.modules.get(module), name, None) if module.startswith("greengate.") else None
        if isinstance(found, type) and (issubclass(found, Enum) or "__dataclass_fields__" in vars(found)):
            return found
        raise pickle.UnpicklingError(f"{module}.{name} is not one of greengate's types")


def _path(section: str, key: str) -> Path:
    return places.cache(section) / digest(key, _code_digest())


def load(section: str, key: str, kind: type[T]) -> T | None:
    path = _path(section, key)
    value = load_file(path, kind)
    with suppress(OSError):
        os.utime(path)  # Pruning drops what was used longest ago.
    return value


def load_file(path: Path, kind: type[T]) -> T | None:
    try:
        return unpacked(path.read_bytes(), kind)
    except OSError:
        return None


def unpacked(data: bytes, kind: type[T]) -> T | None:
    """Only the types of modules that are already imported can be built."""
    checksum, body = data[:_CHECKSUM_SIZE], data[_CHECKSUM_SIZE:]
    try:
        value = _Values(io.BytesIO(body)).load() if hashlib.sha256(body).digest() == checksum else None
    except pickle.UnpicklingError:
        return None
    return value if isinstance(value, kind) else None


def packed(value: object) -> bytes:
    """What `unpacked` and `load_file` read."""
    body = pickle.dumps(value, protocol=5)
    return hashlib.sha256(body).digest() + body


def save(section: str, key: str, value: object) -> None:
    """Keep the value if there is room; a verdict never depends on it."""
    with suppress(OSError):
        places.write_atomically(_path(section, key), packed(value))


def forget(section: str, key: str) -> None:
    with suppress(OSError):
        _path(section, key).unlink()


def remembered(section: str, key: str, kind: type[T], compute: Callable[[], T]) -> T:
    value = load(section, key, kind)
    if value is None:
        value = compute()
        save(section, key, value)
    return value
