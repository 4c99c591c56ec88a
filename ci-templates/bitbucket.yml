image: python:3.12

clone:
  depth: full

definitions:
  caches:
    # Bitbucket keeps the first copy for a week, so this saves time and seldom has the latest results.
    greengate: /tmp/greengate/cache/results
  steps:
    - step: &greengate
        name: greengate
        caches: [greengate]
        script:
          # Set up the project here: its runtimes, then its dependencies.
          - python3 -m venv /tmp/greengate-venv
          - /tmp/greengate-venv/bin/pip install --quiet "git+https://github.com/YOUR_ORG/greengate@VERSION"
          - GREENGATE_HOME=/tmp/greengate /tmp/greengate-venv/bin/greengate ci --output junit=test-results/greengate.xml

pipelines:
  pull-requests:
    "**":
      - step: *greengate
  branches:
    main:
      - step: *greengate
