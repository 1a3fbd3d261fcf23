name: revgraph
description: Report what a pull request breaks and reaches, in one comment, and select its tests.
branding:
  icon: git-pull-request
  color: orange

inputs:
  range:
    description: >-
      What to compare, as for `git diff`. The default is what the pull request, the merge group or
      the push changes in the commit that is checked out.
    default: ""
  fail-on:
    description: The gates that fail the step, from broken, suspected, api, rules, untested and cycle. Empty for none.
    default: broken
  comment:
    description: Whether to post the report on the pull request.
    default: "true"
  token:
    description: A token that may write to pull requests.
    default: ${{ github.token }}
  binary:
    description: A revgraph executable to use. By default it is built from this action and cached.
    default: ""
  record:
    description: >-
      Whether later steps of this job record tests, so that the recordings are saved at its end.
      They are restored either way.
    default: "false"
  working-directory:
    description: Where the repository is checked out.
    default: .

outputs:
  risk:
    description: low, medium or high.
    value: ${{ steps.report.outputs.risk }}
  broken:
    description: The number of broken references.
    value: ${{ steps.report.outputs.broken }}
  tests:
    description: The test files that the change can break, as a JSON array.
    value: ${{ steps.report.outputs.tests }}
  all-tests:
    description: true if every test has to run.
    value: ${{ steps.report.outputs.all-tests }}
  range:
    description: The range that was compared.
    value: ${{ steps.report.outputs.range }}
  reports:
    description: The folder with report.md, report.json, report.sarif and affected.json.
    value: ${{ steps.report.outputs.reports }}

runs:
  using: composite
  steps:
    - id: sources
      shell: bash
      run: '"$GITHUB_ACTION_PATH/action/fingerprint.sh"'

    - if: inputs.binary == ''
      id: build
      uses: actions/cache/restore@v6
      with:
        path: ${{ runner.temp }}/revgraph/bin
        key: revgraph-bin-${{ runner.os }}-${{ runner.arch }}-${{ steps.sources.outputs.hash }}

    - if: inputs.binary == '' && steps.build.outputs.cache-hit != 'true'
      shell: bash
      run: '"$GITHUB_ACTION_PATH/action/build.sh"'

    # Saved at once, because a job that a gate fails saves nothing at its end.
    - if: inputs.binary == '' && steps.build.outputs.cache-hit != 'true'
      uses: actions/cache/save@v6
      with:
        path: ${{ runner.temp }}/revgraph/bin
        key: ${{ steps.build.outputs.cache-primary-key }}

    - id: store
      uses: actions/cache/restore@v6
      with:
        path: ${{ runner.temp }}/revgraph/store/store-*
        key: revgraph-store-${{ steps.sources.outputs.hash }}-${{ github.sha }}
        restore-keys: revgraph-store-${{ steps.sources.outputs.hash }}-

    # Recordings outlive a version. Only a job that adds to them saves them, which it does at its
    # end: a pull request's copy would hide the newer ones of the default branch.
    - if: inputs.record == 'true'
      uses: actions/cache@v6
      with:
        path: ${{ runner.temp }}/revgraph/store/revgraph-recordings
        key: revgraph-recordings-${{ runner.os }}-${{ github.sha }}-${{ strategy.job-index }}
        restore-keys: revgraph-recordings-${{ runner.os }}-

    - if: inputs.record != 'true'
      uses: actions/cache/restore@v6
      with:
        path: ${{ runner.temp }}/revgraph/store/revgraph-recordings
        key: revgraph-recordings-${{ runner.os }}-${{ github.sha }}
        restore-keys: revgraph-recordings-${{ runner.os }}-

    - id: report
      shell: bash
      working-directory: ${{ inputs.working-directory }}
      env:
        BINARY: ${{ inputs.binary }}
        RANGE: ${{ inputs.range }}
        FAIL_ON: ${{ inputs.fail-on }}
      run: '"$GITHUB_ACTION_PATH/action/report.sh"'

    - if: steps.store.outputs.cache-hit != 'true'
      uses: actions/cache/save@v6
      with:
        path: ${{ runner.temp }}/revgraph/store/store-*
        key: ${{ steps.store.outputs.cache-primary-key }}

    - if: inputs.comment == 'true' && github.event.pull_request.number
      shell: bash
      env:
        TOKEN: ${{ inputs.token }}
        PULL_REQUEST: ${{ github.event.pull_request.number }}
        REPORT: ${{ steps.report.outputs.reports }}/report.md
      run: '"$GITHUB_ACTION_PATH/action/comment.sh"'

    - if: steps.report.outputs.status != '0'
      shell: bash
      env:
        STATUS: ${{ steps.report.outputs.status }}
      run: |
        echo "::error::The change did not pass revgraph's gate. The job summary has the report."
        exit "$STATUS"
