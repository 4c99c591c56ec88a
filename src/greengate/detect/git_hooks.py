"""What husky, lint-staged and lefthook run, read from their files. No JavaScript is executed."""

from __future__ import annotations

import re
import shlex
from collections.abc import Iterator, Sequence

from greengate import globs
from greengate.detect.manifest import Format, Table
from greengate.detect.patterns import without_braces
from greengate.detect.script import Origin, Script
from greengate.detect.shell import FILES, UNKNOWN, enter
from greengate.detect.survey import Survey
from greengate.values import frozen, replace

#: The hooks that git runs in a clone.
GIT_HOOKS = (
    *("pre-commit", "pre-merge-commit", "prepare-commit-msg", "commit-msg", "post-commit", "pre-push"),
    *("applypatch-msg", "pre-applypatch", "post-applypatch", "pre-rebase", "post-rewrite", "post-checkout"),
    *("post-merge", "pre-auto-gc", "post-update", "push-to-checkout", "sendemail-validate"),
)
_LEFTHOOK_FILES = tuple(
    f"{stem}.{suffix}"
    for stem in ("lefthook", ".lefthook", ".config/lefthook")
    for suffix in ("yml", "yaml", "toml", "json", "jsonc")
)
_LINT_STAGED_FILES = (".lintstagedrc", ".lintstagedrc.*", "lint-staged.config.*")
HUSKY_FOLDERS = (".husky", "husky")
HUSKY_4_FILES = (".huskyrc", ".huskyrc.*", "husky.config.*")
_SCRIPT_SUFFIXES = (".js", ".mjs", ".cjs", ".ts", ".mts", ".cts")
_JS_STRING = r"""(?:'(?:[^'\\\n]|\\.)*+'|"(?:[^"\\\n]|\\.)*+"|`[^`$\\]*+`)"""
_MESSAGE_FILE = r"""(["']?)(?:\$[1@]|\$\{1\}|\$\{?HUSKY_GIT_PARAMS\}?|\{[01]\})\1"""
#: Lines of a hook's script that check nothing.
_BOILERPLATE = (
    r"#.*|(?:\.|source) .*husky\.sh.*|set [-+].*|echo [^;&|`]*|exit(?: 0| \$\?)?|git (?:add|update-index) .*"
)
_MAX_DEPTH = 10


@frozen
class Job:
    """One command that a git hook runs."""

    runner: str
    file: str
    #: The git hook, such as `pre-commit`.
    stage: str
    #: A line for the shell. `{files}` stands for the changed files, or for the file of the message.
    command: str
    #: Its own name, where its runner has names.
    name: str = ""
    dir: str = "."
    #: gitignore patterns of the files that start it.
    paths: tuple[str, ...] = ()
    #: The pattern that lint-staged lists it under.
    pattern: str = ""
    #: True if its runner commits what it rewrites.
    restages: bool = False
    #: The keys that decide when it runs or on what, and that `paths` cannot stand for.
    conditions: tuple[str, ...] = ()
    #: Why no check can do the same.
    obstacle: str = ""

    @property
    def label(self) -> str:
        first, _, more = self.command.removesuffix(" {files}").partition("\n")
        return self.name or first[:70] + " …" * bool(more or first[70:])

    @property
    def script(self) -> Script:
        return Script(self.stage, self.dir, self.file, Origin.HOOK, (self.command.replace("{files}", FILES),))


def jobs(survey: Survey) -> list[Job]:
    found = [*_husky(survey), *_husky_4(survey), *_lint_staged(survey), *_lefthook(survey)]
    return [job for job in found if not re.search(r"\bgreengate\b", job.command)]


def husky_scripts(survey: Survey) -> list[str]:
    paths = (path for path in survey.find(".", *GIT_HOOKS) if _is_in_huskys_folder(path))
    # lefthook writes its own scripts wherever core.hooksPath points.
    return [path for path in paths if "call_lefthook" not in survey.text(path)]


def _is_in_huskys_folder(path: str) -> bool:
    return globs.parent(path).rpartition("/")[2] in HUSKY_FOLDERS


def _husky(survey: Survey) -> Iterator[Job]:
    for path in husky_scripts(survey):
        if not survey.is_example(globs.parent(globs.parent(path)).removesuffix(".config") or "."):
            yield from _statements(Job("husky", path, path.rpartition("/")[2], ""), survey.text(path))


def _husky_4(survey: Survey) -> Iterator[Job]:
    path = survey.first(".", *HUSKY_4_FILES) or "package.json"
    if path.endswith(_SCRIPT_SUFFIXES):
        commands = {key: value for key, value in _literal_entries(survey.text(path)) if key in GIT_HOOKS}
    else:
        settings = _settings(survey, path)
        table = (settings.table("husky") if path == "package.json" else settings).table("hooks")
        commands = {stage: table.texts(stage) for stage in table}
    for stage, lines in commands.items():
        job = Job("husky", path, stage, "")
        if lines is None:
            yield replace(job, name=stage, obstacle="JavaScript computes its command")
        for line in lines or ():
            yield from _statements(job, line)


def _statements(job: Job, script: str) -> Iterator[Job]:
    """A job for each top-level command of a hook's script."""
    for statement in _split(script):
        if re.fullmatch(_BOILERPLATE, statement):
            continue
        if moved := re.fullmatch(r"cd ([\w./-]+)", statement):
            folder = enter(job.dir, moved[1])
            job = replace(job, dir=job.dir if folder == UNKNOWN else folder)
        else:
            yield _with_command(job, statement)


def _split(script: str) -> Iterator[str]:
    """A block, such as `if … fi`, stays whole. `a && b` is two commands."""
    block: list[str] = []
    depth = 0
    for line in re.sub(r"\\\n|(?<=&&|\|\|)\s*\n", " ", script.replace("\r\n", "\n")).split("\n"):
        code = re.sub(r""""[^"]*+"|'[^']*+'|(?:^|\s)#.*""", "", line).strip()
        depth += len(re.findall(r"(?:^|; *)(?:if|for|while|until|case)\b|[{(]$", code))
        depth -= len(re.findall(r"(?:^|; *)(?:fi|done|esac)\b|^[})]", code))
        block.append(line)
        if depth <= 0:
            text, block, depth = "\n".join(block).strip(), [], 0
            is_chain = not re.search(r"""[\n;|()#]|['"].*&&.*['"]|^cd |^\[|^test """, text)
            yield from filter(None, map(str.strip, text.split("&&") if is_chain else [text]))
    if block:
        yield "\n".join(block).strip()


def _with_command(job: Job, command: str) -> Job:
    job = replace(job, restages=job.restages or "git add " in command)
    command = re.sub(r"\s*(?:&&|;)\s*git add [^;&|\n]*$|\s*\|\| exit(?: 1)?$", "", command.strip())
    if job.stage == "commit-msg":
        command = re.sub(r"(?:-E|--env) HUSKY_GIT_PARAMS", "--edit {files}", command)
        command = re.sub(_MESSAGE_FILE, "{files}", command)
        command = re.sub(r"(commitlint.* (?:--edit|-e))(?=$| -)", r"\1 {files}", command)
    is_logic = re.search(r"\n|\$|`|^(?:export|if|for|while|case|source|\.) |^\w+=\S*$|\{\w*\d\}", command)
    if re.search(r"(?<![\w./-])git [a-z]", command):
        return replace(job, command=command, obstacle="it asks git about this clone, or changes it")
    if is_logic:
        return replace(job, command=command, obstacle="it is a piece of shell script, not one command")
    return replace(job, command=command)


def _lint_staged(survey: Survey) -> Iterator[Job]:
    manifests = [path for path in survey.find(".", "package.json") if '"lint-staged"' in survey.text(path)]
    for path in (*manifests, *survey.find(".", *_LINT_STAGED_FILES)):
        folder = globs.parent(path)
        if survey.is_example(folder):
            continue
        job = Job("lint-staged", path, "pre-commit", "", dir=folder, restages=True)
        if path.endswith(_SCRIPT_SUFFIXES):
            entries = list(_literal_entries(survey.text(path))) or [(path, None)]
        else:
            table = _settings(survey, path)
            table = table.table("lint-staged") if path in manifests else table
            table = table.table("linters") or table  # As it was written before version 9.
            entries = [(pattern, table.texts(pattern)) for pattern in table]
        for pattern, commands in entries:
            if commands is None:
                yield replace(job, name=pattern, obstacle="JavaScript computes its commands")
                continue
            paths = _from_micromatch(pattern, folder)
            for command in (each for each in commands if each != "git add"):
                line = command.removesuffix(_NO_FILES) if _NO_FILES in command else f"{command} {{files}}"
                yield _with_command(replace(job, paths=paths, pattern=pattern), line)


#: Ends the command of a function that takes no files: `() => 'tsc'`.
_NO_FILES = "\0"


def _literal_entries(source: str) -> Iterator[tuple[str, list[str] | None]]:
    """Each quoted key of a JavaScript object, with its strings; None where they are computed."""
    item = rf"(?:\(\) *=>\s*)?{_JS_STRING}"
    source = re.sub(rf"({_JS_STRING})|//[^\n]*|/\*(?s:.*?)(?:\*/|\Z)", lambda match: match[1] or "", source)
    entry = rf"[{{,]\s*({_JS_STRING})\s*:\s*(?:({item}|\[\s*(?:{item}\s*,?\s*)*+\])(?=\s*[,}}]))?"
    for key, value in re.findall(entry, source):
        items = re.findall(rf"(=>\s*)?({_JS_STRING})", value)
        commands = [re.sub(r"\\(.)", r"\1", text[1:-1]) + _NO_FILES * bool(arrow) for arrow, text in items]
        yield key[1:-1], commands if value else None


def _settings(survey: Survey, path: str) -> Table:
    # A file with no suffix holds JSON or YAML.
    is_bare = path.endswith("rc")
    form: Format | None = "yaml" if is_bare and not survey.text(path).lstrip().startswith("{") else None
    return survey.load(path, form).lenient()


def _from_micromatch(pattern: str, folder: str) -> tuple[str, ...]:
    """As gitignore patterns. Both match a pattern with no slash against the file's name."""
    if negated := re.fullmatch(r"([^()]*)!\(([^()]*)\)([^()]*)", pattern):
        before, names, after = negated.groups()
        left_out = _from_micromatch(f"{before}@({names}){after}", folder)
        return (*_from_micromatch(f"{before}*{after}", folder), *(f"!{each}" for each in left_out))
    as_braces = re.sub(
        r"([@?+]?)\(([^()]*)\)",
        lambda group: f"{{{group[2].replace('|', ',')}{',' * (group[1] == '?')}}}",
        pattern,
    )
    spelt = without_braces(as_braces)
    if folder == ".":
        return tuple(re.sub(r"^\./", "/", each) for each in spelt)
    return tuple(globs.join(folder, each if "/" in each else f"**/{each}") for each in spelt)


def _lefthook(survey: Survey) -> Iterator[Job]:
    path = next(filter(survey.has, _LEFTHOOK_FILES), None)
    pending, seen = [path] if path else [], {path}
    while pending:
        file = pending.pop(0)
        settings = survey.load(file, "typed-yaml" if file.endswith(("yml", "yaml")) else None).lenient()
        shared = [remote.text("git_url") for remote in settings.tables("remotes")]
        for name in settings.texts("extends"):
            if not survey.has(other := globs.join(".", name)):
                shared.append(name)
            elif other not in seen:
                seen.add(other)
                pending.append(other)
        for name in shared:
            yield Job("lefthook", file, "pre-commit", "", name, obstacle="its jobs are defined elsewhere")
        for stage in filter(GIT_HOOKS.__contains__, settings):
            yield from _lefthook_jobs(settings, settings.table(stage), Job("lefthook", file, stage, ""), 0)


def _lefthook_jobs(settings: Table, node: Table, outer: Job, depth: int) -> Iterator[Job]:
    """The jobs of a hook, a group or one job. The inner ones inherit `root`, `glob` and `exclude`."""
    if node.get("skip") is True or depth > _MAX_DEPTH:
        return
    crosses = settings.text("glob_matcher") != "doublestar"
    wanted = _from_lefthook(node.texts("glob"), crosses=crosses)
    unwanted = _from_lefthook(node.texts("exclude"), crosses=crosses) if _lists_globs(node) else []
    paths = [*wanted, *(each for each in outer.paths if each[:1] == "!")] if wanted else list(outer.paths)
    paths = [*(paths or ["*"] * bool(unwanted)), *(f"!{each}" for each in unwanted)]
    folder = enter(".", node.text("root") or outer.dir)
    job = replace(outer, dir="." if folder == UNKNOWN else folder, paths=tuple(paths))
    conditions = [key for key in ("only", "skip", "file_types", "files") if node.get(key)]
    conditions += ["exclude"] * (not _lists_globs(node)) + ["{all_files}"] * (
        "{all_files}" in node.text("run")
    )
    job = replace(job, restages=node.get("stage_fixed") is True, conditions=(*outer.conditions, *conditions))
    if script := node.text("script"):
        path = globs.join(settings.text("source_dir") or ".lefthook", f"{job.stage}/{script}")
        run = f"{node.text('runner')} {shlex.quote(f'./{globs.relative(path, job.dir)}')}"
        run += " {1}" * (job.stage == "commit-msg")
    else:
        run = node.text("run")
    if run:
        for name, text in settings.table("templates").strings().items():
            run = run.replace(f"{{{name}}}", text)
        run = re.sub(
            r"""(["']?)\{(?:staged_|push_|all_)?files\}\1""", "{files}", f"{run} {node.text('args')}"
        )
        variables = [f"{name}={shlex.quote(text)}" for name, text in node.table("env").strings().items()]
        yield _with_command(
            replace(job, name=node.text("name") or script), " ".join([*variables, run.strip()])
        )
    inner = [
        *(Table({"name": name, **node.table("commands", name).data}) for name in node.table("commands")),
        *(Table({"script": name, **node.table("scripts", name).data}) for name in node.table("scripts")),
        *node.tables("jobs"),
        *node.table("group").tables("jobs"),
    ]
    for each in inner:
        yield from _lefthook_jobs(settings, each, job, depth + 1)


def _lists_globs(node: Table) -> bool:
    """In lefthook 1, an `exclude` that is one string is a regular expression."""
    return isinstance(node.get("exclude"), list) or not re.search(r"[\\^$|()]", node.text("exclude"))


def _from_lefthook(patterns: Sequence[str], *, crosses: bool) -> list[str]:
    """As gitignore patterns. With lefthook's usual matcher, `*` crosses folders."""
    found = []
    for each in (spelt for pattern in patterns for spelt in without_braces(pattern)):
        folder, _, name = each.rpartition("/")
        if not crosses or "**" in each or not name.startswith("*"):
            found.append(each if folder else f"/{each}")
        else:
            found.append(f"{folder}/**/{name}" if folder else name)
    return found
