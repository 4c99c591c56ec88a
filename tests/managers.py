"""For each package manager, a small red project that uses the package `rates`. No registry is needed."""

import io
import json
import shutil
import sys
import tarfile
import zipfile
from pathlib import Path

from projects import own_check
from support import TOOLS

MANAGERS = TOOLS / "managers"
#: What each version of `rates` holds. Its users expect 20.
VAT = {"1.0.0": 20, "1.1.0": 20, "2.0.0": 0}
IGNORED = ".venv\n__pycache__/\n.*_cache/\n.pdm-python\nnode_modules\n.yarn\n.pnp.*\nvendor\n.bundle\n"
OLD, BROKEN = ("rules.txt", 1), ("rules.txt", 2)
PYPROJECT = '[project]\nname = "shop"\nversion = "1.0"\nrequires-python = ">=3.11"\ndependencies = ["{}"]\n'
_PROGRAMS = {
    "check.py": 'import rates\nprint("rules.txt:1: old")\nif rates.VAT != 20: print("rules.txt:2: vat")\nexit(1)\n',
    "check.js": 'if (require("rates").VAT != 20) console.log("rules.txt:2: vat");\n'
    'console.log("rules.txt:1: old");\nprocess.exit(1);\n',
    "check.rb": 'require "rates"\nputs "rules.txt:1: old"\nputs "rules.txt:2: vat" if VAT != 20\nexit 1\n',
    "check.php": '<?php\nrequire "vendor/autoload.php";\necho "rules.txt:1: old\\n";\n'
    'if (VAT != 20) echo "rules.txt:2: vat\\n";\nexit(1);\n',
}


def _write(repo, command, files):
    program = command.split()[-1]
    common = {".gitignore": IGNORED, "rules.txt": "old\nvat\n", "greengate.toml": own_check(command)}
    repo.write({**common, program: _PROGRAMS[program], **files})


def wheel(repo, version):
    path = repo.scratch / f"rates-{version}-py3-none-any.whl"
    if not path.exists():
        with zipfile.ZipFile(path, "w") as archive:
            about = f"rates-{version}.dist-info"
            archive.writestr("rates.py", f"VAT = {VAT[version]}\n")
            archive.writestr(f"{about}/METADATA", f"Metadata-Version: 2.1\nName: rates\nVersion: {version}\n")
            archive.writestr(
                f"{about}/WHEEL", "Wheel-Version: 1.0\nRoot-Is-Purelib: true\nTag: py3-none-any\n"
            )
            archive.writestr(f"{about}/RECORD", f"rates.py,,\n{about}/METADATA,,\n")
    return path


def uv(repo, version, *, install):
    settings = f'[tool.uv]\nno-index = true\nfind-links = ["{wheel(repo, version).parent}"]\n'
    _write(repo, "python check.py", {"pyproject.toml": PYPROJECT.format(f"rates=={version}") + settings})
    repo.sh("uv", "sync" if install else "lock", "--python", sys.executable)


def pip(repo, version, *, install):
    listed = f"--no-index\n-f {wheel(repo, version).parent}\n-c pins/all.txt\nrates\n"
    _write(repo, "python check.py", {"requirements.txt": listed, "pins/all.txt": f"rates=={version}\n"})
    if install:
        repo.sh("uv", "venv", "--allow-existing", "--python", sys.executable)
        repo.sh("uv", "pip", "install", "-r", "requirements.txt")


def poetry(repo, version, *, install):
    name = Path(shutil.copy(wheel(repo, version), repo.root)).name
    settings = f'[tool.poetry]\npackage-mode = false\ndependencies.rates.path = "{name}"\n'
    _write(repo, "python check.py", {"pyproject.toml": PYPROJECT.format("rates") + settings})
    for verb in ("lock", "install")[: 1 + install]:
        repo.sh("poetry", verb, POETRY_VIRTUALENVS_IN_PROJECT="true")
    if not install and not repo.git("ls-files"):
        repo.sh("rm", "-rf", ".venv")


def pdm(repo, version, *, install):
    manifest = PYPROJECT.format(f"rates @ {wheel(repo, version).as_uri()}")
    _write(repo, "python check.py", {"pyproject.toml": f"{manifest}[tool.pdm]\ndistribution = false\n"})
    for verb in ("lock", "sync")[: 1 + install]:
        repo.sh("pdm", verb, PDM_CHECK_UPDATE="false")
    if not install and not repo.git("ls-files"):
        repo.sh("rm", "-rf", ".venv", ".pdm-python")


def node_project(repo, version, command="node check.js", **manifest):
    files = {
        "package.json": json.dumps({"name": "rates", "version": version}),
        "index.js": f"exports.VAT = {VAT[version]};\n",
    }
    if not (path := repo.root / f"rates-{version}.tgz").exists():
        with tarfile.open(path, "w:gz") as archive:
            for name, text in files.items():
                entry = tarfile.TarInfo(f"package/{name}")
                entry.size = len(text)
                archive.addfile(entry, io.BytesIO(text.encode()))
    manifest |= {"name": "shop", "dependencies": {"rates": f"file:./{path.name}"}}
    _write(repo, command, {"package.json": json.dumps(manifest, indent=2) + "\n"})


def npm(repo, version, *, install, **manifest):
    node_project(repo, version, **manifest)
    repo.sh("npm", "install", "--no-audit", "--ignore-scripts", *(() if install else ["--package-lock-only"]))


def pnpm(repo, version, *, install):
    node_project(repo, version)
    repo.sh("pnpm", "install", *(() if install else ["--lockfile-only"]))


def bun(repo, version, *, install):
    node_project(repo, version)
    repo.sh("bun", "install", *(() if install else ["--lockfile-only"]))


def yarn(repo, version, *, install):
    """Yarn 1 cannot only lock."""
    node_project(repo, version)
    repo.sh("yarn", "install", *(() if install else ["--modules-folder", repo.scratch / "unused"]))


def yarn_berry(repo, version, *, install):
    node_project(repo, version, "yarn node check.js")
    repo.write(
        {".yarnrc.yml": f"yarnPath: {MANAGERS}/node_modules/berry/bin/yarn.js\nenableTelemetry: false\n"}
    )
    repo.sh("yarn", "install", *(() if install else ["--mode=update-lockfile"]))


def _published(repo, version, files):
    """A git repository that holds this version."""
    (folder := repo.scratch / f"rates-{version}").mkdir(exist_ok=True)
    source = repo.at(folder)
    source.git("init", "-q", "-b", "main")
    source.commit(files)
    source.git("tag", "-f", version)
    return folder


def bundler(repo, version, *, install):
    gemspec = (
        f'Gem::Specification.new("rates", "{version}") {{ |s| s.summary = "Rates"; s.authors = ["A"] }}\n'
    )
    source = _published(repo, version, {"rates.gemspec": gemspec, "lib/rates.rb": f"VAT = {VAT[version]}\n"})
    _write(repo, "bundle exec ruby check.rb", {"Gemfile": f'gem "rates", git: "{source}", branch: "main"\n'})
    repo.write({".bundle/config": "---\nBUNDLE_PATH: vendor/bundle\n"})
    unused = {"BUNDLE_APP_CONFIG": str(repo.scratch), "BUNDLE_PATH": str(repo.scratch / "unused")}
    repo.sh("bundle", "install", **({} if install else unused))


def composer(repo, version, *, install):
    about = json.dumps({"name": "a/rates", "autoload": {"files": ["rates.php"]}})
    source = _published(
        repo, version, {"composer.json": about, "rates.php": f"<?php const VAT = {VAT[version]};"}
    )
    sources = [{"type": "vcs", "url": str(source)}, {"packagist.org": False}]
    manifest = {"name": "a/shop", "require": {"a/rates": version}, "repositories": sources}
    _write(repo, "php check.php", {"composer.json": json.dumps(manifest)})
    repo.sh("composer", "update", "-n", *(() if install else ["--no-install"]), COMPOSER_ALLOW_SUPERUSER="1")


def users_packages(repo):
    """Each file among the user's dependencies, less what running them writes."""
    found = (
        path for name in (".venv", "node_modules", "vendor", ".pnp.cjs") for path in _files(repo.root / name)
    )
    return {path: path.stat().st_mtime_ns for path in found if "__pycache__" not in path.parts}


def _files(top):
    return [path for path in (top, *top.rglob("*")) if path.is_file()]


def check_upgrades(repo, project):
    """A harmless upgrade that is installed, and then a breaking one that is only locked."""
    project(repo, "1.0.0", install=True)
    repo.commit()
    project(repo, "1.1.0", install=True)
    run = repo.run("--allow", "install")
    assert (run.code, run.places("known")) == (0, [OLD]), run
    project(repo, "2.0.0", install=False)
    before = users_packages(repo)
    run = repo.run("--allow", "install")
    assert (run.code, run.places(), run.places("known")) == (1, [BROKEN], [OLD]), run
    assert before
    assert users_packages(repo) == before


def check_fresh_clone(repo, project):
    project(repo, "1.0.0", install=False)
    repo.commit()
    repo.write({"rules.txt": "old\nvat\nmore\n"})
    run = repo.run("--allow", "install")
    assert (run.code, run.places("known")) == (0, [OLD]), run
    assert not users_packages(repo)
