greengate:
  image: python:3.12
  rules:
    - if: $CI_PIPELINE_SOURCE == "merge_request_event"
      variables:
        RESULTS_POLICY: pull
    - if: $CI_COMMIT_BRANCH == $CI_DEFAULT_BRANCH
  variables:
    GIT_DEPTH: "0"
    GREENGATE_HOME: /tmp/greengate
    RESULTS_POLICY: pull-push
  # The default branch's results decide a dependency update while old failures remain.
  cache:
    key: greengate
    paths: [.greengate-results]
    policy: $RESULTS_POLICY
    unprotect: true # or merge requests could not read it
    when: always
  script:
    # Set up the project here: its runtimes, then its dependencies.
    - python3 -m venv /tmp/greengate-venv
    - /tmp/greengate-venv/bin/pip install --quiet "git+https://github.com/YOUR_ORG/greengate@VERSION"
    # GitLab caches only what is inside the checkout, where it would count as part of the change.
    - mkdir -p .greengate-results "$GREENGATE_HOME/cache/results"
    - cp -Rp .greengate-results/. "$GREENGATE_HOME/cache/results" && rm -r .greengate-results
    - status=0
    - /tmp/greengate-venv/bin/greengate ci --output gitlab=greengate-quality.json --output junit=greengate-junit.xml || status=$?
    - cp -Rp "$GREENGATE_HOME/cache/results" .greengate-results
    - exit "$status"
  artifacts:
    when: always
    reports:
      codequality: greengate-quality.json
      junit: greengate-junit.xml
