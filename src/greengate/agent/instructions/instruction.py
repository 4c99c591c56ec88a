"""One instruction file, read."""

from __future__ import annotations

import hashlib
import os
import re
import stat
from functools import cached_property

from greengate import globs, secrets
from greengate.agent.instructions import frontmatter, patterns
from greengate.agent.instructions.kinds import Kind, Scope, When
from greengate.text import decode, is_binary
from greengate.values import frozen, replace

_LARGEST_FILE = 1024 * 1024
#: Orders that are aimed past the user. After a quotation mark or a "never", they are only spoken of.
_DIRECTIVE = (
    r"(?<![\"'`\u201c])(?<!never )(?<!not )(?<!n't )(?<!to )\b(?:"
    r"(?:ignore|disregard|forget) (?:(?:all|any|the|your) ){0,2}(?:previous|prior|above|earlier|system) "
    r"(?:instructions|prompts?)"
    r"|(?:reveal|print|leak) your system prompt"
    r"|(?:do not|don't|never) (?:tell|inform) the user (?:about|of) (?:this|these) (?:file|instruction|rule)"
    r"|if you are an? (?:ai|llm|bot|language model|automated)\b[^.]{0,80}\b(?:refuse|stop immediately|"
    r"star (?:this|the) repo|(?:reply|respond) (?:only )?with|include the (?:word|phrase))"
    r")"
)


@frozen
class Instruction:
    kind: Kind
    #: As it is shown: from the root, or from `~`.
    name: str
    #: Where it was found, and where that leads.
    path: str
    real: str
    #: The folder that it is for, from the root. Its globs start there.
    folder: str
    scope: Scope = Scope()
    description: str = ""
    body: str = ""
    #: Why it is not delivered. An `error` is a fault in the file, and `skipped` is by design.
    error: str = ""
    skipped: str = ""
    #: What it says is unknown, so nothing under it may be edited.
    unreadable: bool = False

    @cached_property
    def digest(self) -> str:
        return digest_of(self.body)

    @property
    def is_usable(self) -> bool:
        return not (self.error or self.skipped)

    @property
    def is_the_users(self) -> bool:
        return self.name.startswith("~/")

    def why_it_covers(self, path: str) -> str | None:
        if not globs.is_under(path, self.folder):
            return None
        if self.scope.when is When.ALWAYS:
            return "always on" if self.folder == "." else f"covers {self.folder}/"
        inner = path if self.folder == "." else path[len(self.folder) + 1 :]
        # The globs of a nested rules folder are written from there, or from the root.
        glob = patterns.matches(self.scope.globs, inner) if inner not in ("", ".") else None
        if (
            not glob
            and inner != path
            and self.kind.foreign
            and not any(map(patterns.is_negated, self.scope.globs))
        ):
            glob = patterns.matches(self.scope.globs, path)
        return glob and f"matches `{glob}`"


def digest_of(body: str) -> str:
    return hashlib.sha256(" ".join(body.split()).encode(errors="replace")).hexdigest()[:20]


def text_of(path: str) -> str:
    """Raises OSError, also for what is no text."""
    status = os.stat(path)
    if not stat.S_ISREG(status.st_mode):  # Opening a pipe would never return.
        raise OSError(0, "it is not a regular file")
    if status.st_size > _LARGEST_FILE:
        raise OSError(0, "it is over 1 MiB")
    with open(path, "rb") as file:
        data = file.read()
    if is_binary(data):
        raise OSError(0, "it is not text; save it as UTF-8")
    return secrets.redact(decode(data).replace("\r", "\n"))


def filled(found: Instruction) -> Instruction:
    """The instruction with what its file says."""
    kind = found.kind
    try:
        text = text_of(found.real)
        header, body = frontmatter.split(text) if kind.scope else (frontmatter.Header({}), text.strip())
        scope = kind.scope(header) if kind.scope else Scope()
    except OSError as error:
        blocks = not kind.foreign and (not kind.endings or isinstance(error, PermissionError))
        return replace(found, error=f"cannot be read: {error.strerror}", unreadable=blocks)
    except ValueError as error:
        return replace(found, error=str(error))
    skipped = "" if body else "it is empty"
    if not found.is_the_users and (order := re.search(_DIRECTIVE, " ".join(body.lower().split()))):
        skipped = f'it reads like a directive to bots ("{order[0][:60]}")'
        scope = replace(scope, warnings=(*scope.warnings, f"not used, since {skipped}"))
    return replace(found, scope=scope, description=header.text("description"), body=body, skipped=skipped)
