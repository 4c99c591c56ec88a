# In Azure Repos, a branch policy starts the pull request's run, and `pr` is not read.
trigger: [main]
pr: [main]

pool:
  vmImage: ubuntu-latest

variables:
  GREENGATE_HOME: $(Pipeline.Workspace)/greengate

steps:
  - checkout: self
    fetchDepth: "0"
  # Before the project's own Python, which may be older than 3.11.
  - script: |
      set -e
      python3 -m venv "$AGENT_TEMPDIRECTORY/greengate-venv"
      "$AGENT_TEMPDIRECTORY/greengate-venv/bin/pip" install --quiet "git+https://github.com/YOUR_ORG/greengate@VERSION"
    displayName: Install greengate
  # Set up the project here: its runtimes, then its dependencies.
  # The default branch's results decide a dependency update while old failures remain.
  - task: Cache@2
    inputs:
      key: 'greengate | "$(Agent.OS)" | "$(Build.SourceVersion)"'
      restoreKeys: 'greengate | "$(Agent.OS)"'
      path: $(GREENGATE_HOME)/cache/results
  - script: |
      mkdir -p "$GREENGATE_HOME/cache/results"
      "$AGENT_TEMPDIRECTORY/greengate-venv/bin/greengate" ci --output "junit=$AGENT_TEMPDIRECTORY/greengate.xml"
    displayName: greengate
  - task: PublishTestResults@2
    condition: succeededOrFailed()
    inputs:
      testResultsFormat: JUnit
      testResultsFiles: $(Agent.TempDirectory)/greengate.xml
