# The agent needs the project's runtimes and Python 3.11 or newer. Results stay in its user's cache folder.
steps:
  - label: greengate
    commands:
      # Set up the project here: its runtimes, then its dependencies.
      - work=$$(mktemp -d)
      - python3 -m venv "$$work/venv"
      - '"$$work/venv/bin/pip" install --quiet "git+https://github.com/YOUR_ORG/greengate@VERSION"'
      - status=0
      - '"$$work/venv/bin/greengate" ci --output "markdown=$$work/report.md" || status=$$?'
      - if [ -s "$$work/report.md" ]; then buildkite-agent annotate --context greengate <"$$work/report.md"; fi
      - rm -rf "$$work"
      - exit "$$status"
