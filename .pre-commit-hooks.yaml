# The file names are passed on purpose: they are the only sign of `--all-files` and `--files`.
- id: greengate
  name: greengate
  description: Run the repository's own static checks, and block only on what the commit broke.
  entry: greengate hook pre-commit
  language: python
  types: [] # the default drops symbolic links
  always_run: true # a commit that only deletes passes no file
  require_serial: true
  verbose: true # or a pass would hide its warnings
  stages: [pre-commit, pre-merge-commit, manual]
  minimum_pre_commit_version: "3.2.0"

- id: greengate-push
  name: greengate (push)
  description: The same for the pushed commits, with the tests once they are allowed.
  entry: greengate hook pre-push
  language: python
  types: []
  always_run: true
  require_serial: true
  verbose: true
  stages: [pre-push]
  minimum_pre_commit_version: "3.2.0"

- id: greengate-commit-msg
  name: greengate (commit message)
  description: Run the repository's checks of commit messages.
  entry: greengate hook commit-msg
  language: python
  types: []
  always_run: true
  stages: [commit-msg]
  minimum_pre_commit_version: "3.2.0"
