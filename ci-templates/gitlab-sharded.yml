# Merge requests on three machines. Keep gitlab.yml's job for the default branch: it leaves the results.
.greengate-sharded:
  image: python:3.12
  variables:
    GIT_DEPTH: "0"
    GREENGATE_HOME: /tmp/greengate
  before_script:
    - python3 -m venv /tmp/greengate-venv
    - /tmp/greengate-venv/bin/pip install --quiet "git+https://github.com/YOUR_ORG/greengate@VERSION"

greengate-shard:
  extends: .greengate-sharded
  parallel: 3
  rules:
    - if: $CI_PIPELINE_SOURCE == "merge_request_event"
  cache:
    key: greengate
    paths: [.greengate-results]
    policy: pull
    unprotect: true
  script:
    # Set up the project here: its runtimes, then its dependencies.
    - mkdir -p .greengate-results "$GREENGATE_HOME/cache/results"
    - cp -Rp .greengate-results/. "$GREENGATE_HOME/cache/results" && rm -r .greengate-results
    - /tmp/greengate-venv/bin/greengate ci --shard "$CI_NODE_INDEX/$CI_NODE_TOTAL" --output "json=shards/$CI_NODE_INDEX.json"
  artifacts:
    when: always
    paths: [shards]

greengate-verdict:
  extends: .greengate-sharded
  needs: [greengate-shard]
  rules:
    - if: $CI_PIPELINE_SOURCE == "merge_request_event"
      when: always
  script:
    - /tmp/greengate-venv/bin/greengate combine shards/*.json --output gitlab=greengate-quality.json
  artifacts:
    when: always
    reports:
      codequality: greengate-quality.json
