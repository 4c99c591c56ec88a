"""A work tree's mirrors, which its runs share. A run holds one only while a check of its own runs there."""

from __future__ import annotations

import os
import tempfile
import threading
from collections.abc import Callable, Hashable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from filelock import BaseFileLock, FileLock, Timeout

from greengate.mirror.folder import Folder
from greengate.mirror.mirror import Mirror
from greengate.process import Cancellation
from greengate.repo.repository import Repository
from greengate.store import places
from greengate.values import field, mutable


@mutable
class _Lease:
    """This run's hold on the mirror of one name."""

    changed: threading.Condition = field(default_factory=threading.Condition)
    users: int = 0
    lock: BaseFileLock | None = None
    mirror: Mirror | None = None
    #: What it was laid out with; None once it must be laid out again.
    contents: Hashable | None = None


class Mirrors:
    def __init__(self, repository: Repository, cancellation: Cancellation) -> None:
        self.home = _home_for(repository)
        self._cancellation = cancellation
        self._leases: dict[str, _Lease] = {}
        self._run = os.urandom(8).hex().encode()

    @contextmanager
    def use(
        self,
        name: str,
        contents: Hashable | None,
        lay_out: Callable[[Folder], Mirror],
        *,
        slow: bool,
        waiting: Callable[[], None],
    ) -> Iterator[Mirror]:
        """Checks that ask for the same `contents` share a mirror. With None, a check has a clean one to itself."""
        lease = self._leases.setdefault(name, _Lease())
        with lease.changed:
            while lease.users and (contents is None or contents != lease.contents):
                lease.changed.wait(0.1)
                self._cancellation.check()
            if not lease.users:
                self._take(lease, name, contents, lay_out, slow, waiting)
            lease.users += 1
        try:
            assert lease.mirror
            yield lease.mirror
        finally:
            with lease.changed:
                lease.users -= 1
                if not lease.users and lease.lock:
                    lease.lock.release()
                lease.changed.notify_all()

    @contextmanager
    def exclusive(self, name: str, waiting: Callable[[], None]) -> Iterator[Folder]:
        """A folder beside the mirrors, which no other thread or run holds meanwhile."""
        lock, folder = self._lock([name], waiting)
        try:
            Folder(self.home).make(folder)
            yield Folder(folder)
        finally:
            lock.release()

    def _take(
        self,
        lease: _Lease,
        name: str,
        contents: Hashable | None,
        lay_out: Callable[[Folder], Mirror],
        slow: bool,
        waiting: Callable[[], None],
    ) -> None:
        # Tests and builds never take the spare, so a quick check waits for none of them.
        lease.lock, folder = self._lock([name] if slow else [name, f"{name}-spare"], waiting)
        try:
            Folder(self.home).make(folder)
            slot, last_run = Folder(folder), folder / "last-run"
            is_ours = lease.mirror and lease.mirror.slot.root == folder and last_run.is_file()
            if not (
                is_ours and last_run.read_bytes() == self._run and contents and contents == lease.contents
            ):
                lease.contents = None
                slot.write(last_run, self._run)
                lease.mirror, lease.contents = lay_out(slot), contents
        except BaseException:
            lease.lock.release()
            raise

    def _lock(self, names: list[str], waiting: Callable[[], None]) -> tuple[BaseFileLock, Path]:
        locks = {name: FileLock(self.home / f"{name}.lock", thread_local=False) for name in names}
        told = False
        while True:
            self._cancellation.check()
            for name, lock in locks.items():
                with suppress(Timeout):
                    lock.acquire(timeout=0.05 if told else 0, poll_interval=0.02)
                    return lock, self.home / name
            if not told:
                waiting()
                told = True


def _home_for(repository: Repository) -> Path:
    """Inside the repository, as a CI cache folder is, a mirror would find its packages and settings."""
    if not repository.cache_dir.is_relative_to(repository.root):
        return places.made(repository.cache_dir, "checkouts")
    record = repository.cache_dir / "checkouts-elsewhere"
    home = Path(os.fsdecode(record.read_bytes())) if record.exists() else None
    if home is None or not home.is_dir() or home.stat().st_uid != record.stat().st_uid:
        home = Path(tempfile.mkdtemp(prefix="greengate-mirrors-")).resolve()
        places.write_atomically(record, os.fsencode(home))
    return home
