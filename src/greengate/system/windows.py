"""Process trees on Windows. Each is a job object, which also ends when we are killed outright."""

from __future__ import annotations

import ctypes
import subprocess
import sys
import weakref
from collections.abc import Callable, Mapping, Sequence
from ctypes import c_size_t, c_uint64, wintypes
from pathlib import Path
from typing import IO

from greengate.system import cmd

assert sys.platform == "win32"

_CREATE_SUSPENDED, _EXTENDED_LIMITS, _KILL_ON_JOB_CLOSE = 0x4, 9, 0x2000
_kernel = ctypes.WinDLL("kernel32", use_last_error=True)
_kernel.CreateJobObjectW.restype = wintypes.HANDLE


class _Limits(ctypes.Structure):
    """JOBOBJECT_EXTENDED_LIMIT_INFORMATION."""

    _fields_ = (
        ("times", c_uint64 * 2),
        ("flags", wintypes.DWORD),
        ("working_set", c_size_t * 2),
        ("processes", wintypes.DWORD),
        ("affinity", c_size_t),
        ("classes", wintypes.DWORD * 2),
        ("counters", c_uint64 * 6),
        ("memory", c_size_t * 4),
    )


def start_tree(
    argv: Sequence[str], cwd: Path, env: Mapping[str, str], stdin: IO[bytes] | None
) -> tuple[subprocess.Popen[bytes], Callable[[], None]]:
    job, limits = wintypes.HANDLE(_kernel.CreateJobObjectW(None, None)), _Limits(flags=_KILL_ON_JOB_CLOSE)
    if not _kernel.SetInformationJobObject(
        job, _EXTENDED_LIMITS, ctypes.byref(limits), ctypes.sizeof(limits)
    ):
        raise ctypes.WinError(ctypes.get_last_error())

    def end() -> None:
        _kernel.TerminateJobObject(job, 1)

    weakref.finalize(end, _kernel.CloseHandle, job)
    process = subprocess.Popen(
        _command_line(argv, cwd),
        cwd=cwd,
        env=env,
        stdin=stdin or subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        # It waits until it is in the job, so that no child of its own is left outside.
        creationflags=subprocess.CREATE_NEW_PROCESS_GROUP | _CREATE_SUSPENDED,
    )
    handle = wintypes.HANDLE(vars(process)["_handle"])
    if not _kernel.AssignProcessToJobObject(job, handle):
        error = ctypes.WinError(ctypes.get_last_error())
        process.kill()
        raise error
    ctypes.WinDLL("ntdll").NtResumeProcess(handle)
    return process, end


def _command_line(argv: Sequence[str], cwd: Path) -> str:
    if "/" in argv[0]:  # Windows would look for it from our own folder.
        argv = (str(cwd / argv[0]), *argv[1:])
    if argv[0].lower().endswith((".cmd", ".bat")):  # It runs in cmd.exe, which would obey a `&` in a name.
        argv = cmd.in_shell(cmd.quote(argv))
    if tuple(argv[:-1]) == cmd.in_shell("")[:-1]:
        return f'{subprocess.list2cmdline(argv[:-1])} "{argv[-1]}"'
    return subprocess.list2cmdline(argv)
