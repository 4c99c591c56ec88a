name: greengate
description: Run the repository's own checks, and block only on what the change broke.
branding:
  icon: check-circle
  color: green

inputs:
  base:
    description: Compare with the merge base with this ref. By default the event decides.
    default: ""
  tiers:
    description: The tiers to run, of syntax, fast, lint, test and build, with commas or spaces between.
    default: ""
  working-directory:
    description: The checkout, if it is not the workspace itself.
    default: .
  args:
    description: More arguments for `greengate ci`, split at white space.
    default: ""
  shard:
    description: Run one part of the plan, written I/N. Keep the `json` report for `combine`.
    default: ""
  combine:
    description: Run no check, and give one verdict from the shards' JSON reports in this folder.
    default: ""

outputs:
  status:
    description: pass, fail or incomplete.
    value: ${{ steps.gate.outputs.status }}
  new:
    description: How many new findings block.
    value: ${{ steps.gate.outputs.new }}
  known:
    description: How many failures the base already had, among the checks that ran.
    value: ${{ steps.gate.outputs.known }}
  json:
    description: The path of the JSON report.
    value: ${{ steps.gate.outputs.json }}
  sarif:
    description: The path of the SARIF report.
    value: ${{ steps.gate.outputs.sarif }}
  junit:
    description: The path of the JUnit report.
    value: ${{ steps.gate.outputs.junit }}
  markdown:
    description: The path of the Markdown report.
    value: ${{ steps.gate.outputs.markdown }}

runs:
  using: composite
  steps:
    - id: install
      name: Install greengate apart from the job's Python
      shell: bash
      working-directory: ${{ inputs.working-directory }}
      run: |
        found=
        for python in python3 python python3.{14,13,12,11} /usr/bin/python3 \
          "${RUNNER_TOOL_CACHE:-}"/Python/3.1[1-9].*/*/{bin/python,python.exe}; do
          if "$python" -I -c 'import ensurepip, sys; sys.exit(sys.version_info < (3, 11))' 2>/dev/null; then
            found=$python
            break
          fi
        done
        if [ -z "$found" ]; then
          echo "::error title=greengate::No Python 3.11 or newer with venv was found. Add actions/setup-python before this step."
          exit 2
        fi
        python=$("$found" -I "$GITHUB_ACTION_PATH/src/greengate/surfaces/action_setup.py")
        echo "python=$python" >>"$GITHUB_OUTPUT"

    - id: gate
      name: Check the change
      shell: bash
      working-directory: ${{ inputs.working-directory }}
      env:
        GATE_PYTHON: ${{ steps.install.outputs.python }}
        GATE_BASE: ${{ inputs.base }}
        GATE_TIERS: ${{ inputs.tiers }}
        GATE_ARGS: ${{ inputs.args }}
        GATE_SHARD: ${{ inputs.shard }}
        GATE_COMBINE: ${{ inputs.combine }}
      run: |
        export GREENGATE_HOME=${GREENGATE_HOME:-$RUNNER_TEMP/greengate}
        set -f
        if [ -n "$GATE_COMBINE" ]; then
          words=(combine --format=github)
          while IFS= read -r file; do words+=("$file"); done < <(find "$GATE_COMBINE" -name '*.json' | sort)
          # With no report at all, name one: that is incomplete, and not wrong usage.
          [ ${#words[@]} -gt 2 ] || words+=("$GATE_COMBINE/report.json")
        else
          words=(ci ${GATE_BASE:+"--base=$GATE_BASE"} ${GATE_SHARD:+"--shard=$GATE_SHARD"})
          for tier in ${GATE_TIERS//,/ }; do words+=("--tier=$tier"); done
        fi
        reports=$(mktemp -d "$RUNNER_TEMP/greengate-reports.XXXXXX")
        for pair in json:json sarif:sarif junit:xml markdown:md; do
          words+=("--output=${pair%:*}=$reports/report.${pair#*:}")
        done
        for word in $GATE_ARGS; do words+=("$word"); done
        # -I keeps the project's modules and PYTHONPATH out of greengate; the checks still get them.
        exec "$GATE_PYTHON" -I -c 'from greengate.surfaces.entry import main; main()' "${words[@]}"
