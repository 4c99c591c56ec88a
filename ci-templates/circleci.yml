version: 2.1

jobs:
  greengate:
    docker:
      - image: python:3.12
    environment:
      GREENGATE_HOME: /tmp/greengate
    steps:
      - checkout:
          method: full
      # Set up the project here: its runtimes, then its dependencies.
      - run: python3 -m venv /tmp/greengate-venv
      - run: /tmp/greengate-venv/bin/pip install --quiet "git+https://github.com/YOUR_ORG/greengate@VERSION"
      # The default branch's results decide a dependency update while old failures remain.
      - restore_cache:
          keys: [greengate-]
      # CircleCI names no target branch, so the default one is the base. For another, add --base.
      - run: /tmp/greengate-venv/bin/greengate ci --output junit=/tmp/greengate-reports/junit.xml
      - when:
          condition:
            equal: [main, << pipeline.git.branch >>]
          steps:
            - save_cache:
                key: greengate-{{ .Revision }}
                paths: [/tmp/greengate/cache/results]
                when: always
      - store_test_results:
          path: /tmp/greengate-reports

workflows:
  greengate:
    jobs: [greengate]
