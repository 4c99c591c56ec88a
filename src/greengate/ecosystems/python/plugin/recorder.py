"""Which of the project's functions run, and which of its files are opened. PYTEST_DONT_REWRITE"""

from __future__ import annotations

import linecache
import os
import sys
import threading
from contextlib import suppress
from types import CodeType, FrameType
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    #: A file, and a function's name in it or one of `<open>`, `<list>`, `<module>` and `<imported>`.
    Key = tuple[str, str]
else:
    Key = tuple

#: What a test uses if it does something that cannot be followed.
ALWAYS = ("", "<always>")
_STANDARD = os.path.dirname(os.__file__)
_INSTALLED = ("site-packages", "dist-packages")
_STARTS = ("subprocess.Popen", "os.system", "os.exec", "os.fork", "os.forkpty", "os.posix_spawn", "os.spawn")
HAS_QUALIFIED_NAMES = hasattr(CodeType, "co_qualname")
#: After this many calls in one test, turning each function's event off and all on again costs less.
_CALLS_WORTH_A_RESTART = 1500


class Recorder:
    def __init__(self, root: str) -> None:
        self._prefix = os.path.normcase(os.path.join(root, ""))
        self._own: dict[str, str] = {}
        #: What ran at import or between tests, and so may matter to any test.
        self.shared: set[Key] = set()
        self.current = self.shared
        self._stack = [(self.shared, False)]
        #: The test file that pytest is importing.
        self.collecting = ""
        #: A file, with the file and the name of a function that opened it.
        self.openers: set[tuple[str, str, str]] = set()
        self.written: set[str] = set()
        self.executed: list[CodeType] = []
        self.started_a_program = False
        self.is_recording = False
        self._opened_as_source: list[str] = []
        self._calls: _Monitor | _Profiler | None = None
        self._handlers: dict[str, Any] = {}

    def own(self, file: str) -> str:
        """A file's path from the repository's root; empty for one that is not the project's."""
        if file not in self._own:
            real = os.path.join(os.path.realpath(file), "")
            parts = real[len(self._prefix) : -1].split(os.sep)
            is_own = os.path.normcase(real).startswith(self._prefix) and not file.startswith("<")
            is_own = is_own and not any(part in _INSTALLED for part in parts)
            path = ("/".join(parts) or ".") if is_own else ""
            if not os.path.isabs(file) and not file.startswith("<"):  # A test may change its folder.
                return path
            self._own[file] = path
        return self._own[file]

    def start(self, *, functions: bool) -> None:
        if not hasattr(sys, "addaudithook"):
            self.started_a_program = True  # Before Python 3.8 there is no telling.
            return
        handlers = self._handlers
        handlers.update(dict.fromkeys(_STARTS, self._on_program), exec=self._on_exec)
        if functions:
            with suppress(ImportError, ValueError):  # No profiler, or other tools hold every place.
                self._calls = _Monitor(self) if hasattr(sys, "monitoring") else _Profiler(self)
                self.is_recording = True
            handlers.update({"open": self._on_open, "socket.connect": self._on_connect})
            handlers.update(dict.fromkeys(("os.listdir", "os.scandir"), self._on_list))

        def audit(event: str, arguments: tuple[Any, ...]) -> None:
            if event in handlers:
                try:
                    handlers[event](*arguments)
                except Exception:  # It would be raised in the test, which may have replaced what we call.
                    self.current.add(ALWAYS)

        sys.addaudithook(audit)

    def stop(self) -> None:
        self._handlers.clear()
        if self._calls:
            self._calls.stop()
            self._calls = None

    def enter(self, used: set[Key], *, is_test: bool = False) -> None:
        """Until `leave`, what is used goes into this set."""
        self._switch([*self._stack, (used, is_test)])

    def leave(self, used: set[Key]) -> None:
        at = max((at for at, (each, _) in enumerate(self._stack) if at and each is used), default=0)
        self._switch(self._stack[:at] + self._stack[at + 1 :] if at else self._stack)
        while self._opened_as_source:  # The next test that asks for a source must open it again.
            linecache.cache.pop(self._opened_as_source.pop(), None)

    def _switch(self, stack: list[tuple[set[Key], bool]]) -> None:
        if self._calls:
            self._calls.flush()
        self._stack, self.current = stack, stack[-1][0]

    def enter_module(self, code: CodeType) -> bool:
        """Only the first test that imports a module runs it, on behalf of all. False for a test file's own."""
        if self.own(code.co_filename) == self.collecting:
            return False
        for used, is_test in self._stack:
            if is_test:
                used.add((code.co_filename, "<imported>"))
        self.enter(self.shared)
        return True

    def note_program(self, used: set[Key]) -> None:
        used.add(ALWAYS)
        self.started_a_program = True

    def _on_exec(self, code: object) -> None:
        if isinstance(code, CodeType) and code.co_name == "<module>" and self.own(code.co_filename):
            self.executed.append(code)
            if isinstance(self._calls, _Profiler) and self.own(code.co_filename) != self.collecting:
                self._calls.follow_import()

    def _on_program(self, *arguments: object) -> None:
        callers = self._callers()
        # Outside the tests, libraries ask about the machine and xdist starts its workers.
        if self._stack[-1][1] or (callers and self.own(callers[0].co_filename) and not _is_asking()):
            self.current.add(ALWAYS)
            program = os.path.basename(str(arguments[0])) if arguments else ""
            self.started_a_program |= program not in ("git", "git.exe")

    def _on_connect(self, *_arguments: object) -> None:
        if self._stack[-1][1]:  # The server may be running the project's code.
            self.current.add(ALWAYS)

    def _on_open(self, file: Any, _mode: object, flags: int) -> None:
        name = "" if isinstance(file, int) else os.fsdecode(file)
        path = name and not name.endswith(".pyc") and self.own(name)
        if not path or "__pycache__" in path:
            return
        if flags & (os.O_WRONLY | os.O_RDWR):
            self.written.add(path)
            if flags & os.O_WRONLY:
                return
        callers = self._callers()
        opener = next((code for code in callers if self.own(code.co_filename)), None)
        if path.endswith(".py"):
            is_import = sys._getframe(3).f_code.co_name == "get_code"  # Above ours and the reader's.
            if is_import or not opener or _is_pytest(callers[0]):
                return
            self._opened_as_source.append(name)
        key = (os.path.abspath(name), "<open>")
        if opener and opener is callers[0]:
            self.current.add(key)
            self.openers.add((path, self.own(opener.co_filename), _name_of(opener)))
        elif path == self.collecting:
            self.current.add(key)
        else:  # A library may keep it for later tests, as template engines do.
            self.shared.add(key)

    def _on_list(self, folder: Any) -> None:
        name = "" if isinstance(folder, int) else os.path.abspath(os.fsdecode(folder or "."))
        if name and self.own(name):
            direct, callers = sys._getframe(2).f_code.co_filename, self._callers()
            is_search = "_bootstrap" in direct or "metadata" in direct
            if callers and not is_search and not _is_pytest(callers[0]):
                (self.current if self.own(callers[0].co_filename) else self.shared).add((name, "<list>"))

    def _callers(self) -> list[CodeType]:
        """The code on the stack, innermost first, less ours and the standard library's."""
        found = []
        frame: FrameType | None = sys._getframe(3)
        while frame:
            code = frame.f_code
            file = code.co_filename
            is_standard = file.startswith(("<", _STANDARD)) and not any(each in file for each in _INSTALLED)
            if not is_standard and os.path.dirname(file) != os.path.dirname(__file__):
                found.append(code)
            frame = frame.f_back
        return found


def _is_asking() -> bool:
    """Whether a program is started by the standard library for its own ends, as `platform` and `ctypes` do."""
    frame: FrameType | None = sys._getframe()
    while frame and frame.f_globals.get("__name__") not in ("platform", "ctypes.util", "uuid"):
        frame = frame.f_back
    return frame is not None


def _is_pytest(code: CodeType) -> bool:
    return f"{os.sep}_pytest{os.sep}" in code.co_filename


def _name_of(code: CodeType) -> str:
    return code.co_qualname if HAS_QUALIFIED_NAMES else code.co_name


class _Monitor:
    """Python 3.12 and later report the start of each function, and can stop reporting other people's."""

    def __init__(self, recorder: Recorder) -> None:
        self._recorder = recorder
        self._api = api = vars(sys)["monitoring"]
        self._tool = 4 if api.get_tool(4) is None else 3
        self._count = 0
        self._importing: list[CodeType] = []
        api.use_tool_id(self._tool, "greengate")
        api.register_callback(self._tool, api.events.PY_START, self._started)
        api.register_callback(self._tool, api.events.PY_RETURN, self._returned)
        api.register_callback(self._tool, api.events.PY_UNWIND, self._returned)
        api.set_events(self._tool, api.events.PY_START | api.events.PY_UNWIND)

    def _started(self, code: CodeType, _offset: int) -> object:
        recorder, file, name = self._recorder, code.co_filename, code.co_qualname
        try:
            if not recorder.own(file):
                return self._api.DISABLE
        except Exception:  # A test has replaced something in `os`.
            recorder.current.add(ALWAYS)
            return None
        if name == "<module>" and recorder.enter_module(code):
            self._importing.append(code)
            self._api.set_local_events(self._tool, code, self._api.events.PY_RETURN)
        recorder.current.add((file, name))
        self._count += 1
        return self._api.DISABLE if self._count > _CALLS_WORTH_A_RESTART else None

    def _returned(self, code: CodeType, _offset: int, _value: object) -> None:
        if self._importing and self._importing[-1] is code:
            self._importing.pop()
            self._recorder.leave(self._recorder.shared)

    def flush(self) -> None:
        if self._count > _CALLS_WORTH_A_RESTART:
            self._api.restart_events()
        self._count = 0

    def stop(self) -> None:
        self._api.set_events(self._tool, 0)
        self._api.free_tool_id(self._tool)


class _Profiler:
    """Earlier Pythons: cProfile's hook is written in C, and leaves `sys.settrace` to coverage and debuggers."""

    def __init__(self, recorder: Recorder) -> None:
        from cProfile import Profile

        self._recorder = recorder
        self._profile = Profile(subcalls=False, builtins=False)
        #: The frames of the modules that are being imported. A slower hook follows them, to see each one end.
        self._importing: list[FrameType] = []
        self._is_following = False
        threading.setprofile(self._in_thread)
        self._thread = threading.get_ident()
        self._profile.enable()

    def follow_import(self) -> None:
        active: object = sys.getprofile()
        if threading.get_ident() == self._thread and active is self._profile:
            self.flush()
            self._profile.disable()
            self._is_following = True
            sys.setprofile(self._in_import)

    def _in_import(self, frame: FrameType, event: str, _value: object) -> None:
        if event == "call":
            code, recorder = frame.f_code, self._recorder
            if recorder.own(code.co_filename):
                if code.co_name == "<module>" and recorder.enter_module(code):
                    self._importing.append(frame)
                recorder.current.add((code.co_filename, _name_of(code)))
        elif event == "return" and self._importing and self._importing[-1] is frame:
            self._importing.pop()
            self._recorder.leave(self._recorder.shared)
            if not self._importing:
                self._is_following = False
                self._profile.enable()

    def _in_thread(self, frame: FrameType, event: str, _value: object) -> None:
        if event == "call":
            self._note(frame.f_code)

    def _note(self, code: CodeType) -> None:
        if self._recorder.own(code.co_filename):
            self._recorder.current.add((code.co_filename, _name_of(code)))

    def flush(self) -> None:
        if self._is_following:
            return
        active: object = sys.getprofile()
        if active is not self._profile:  # Another profiler took its place.
            self._recorder.current.add(ALWAYS)
            if active is not None:
                return
        self._profile.disable()
        for entry in self._profile.getstats():
            if isinstance(entry.code, CodeType):
                self._note(entry.code)
        self._profile.clear()
        self._profile.enable()

    def stop(self) -> None:
        self.flush()
        self._profile.disable()
        threading.setprofile(None)
