#!/usr/bin/env bash
# Writes the reports and the action's outputs. A gate's verdict becomes the output `status`, so
# that the comment is posted before the job fails. Any other error ends the step.
set -euo pipefail

home=$RUNNER_TEMP/revgraph
revgraph=${BINARY:-$home/bin/revgraph}
export REVGRAPH_STORE=$home/store

range_of_event() {
    jq -r '
        if .pull_request then "\(.pull_request.base.sha)...\(.pull_request.head.sha)"
        elif .merge_group then "\(.merge_group.base_sha)...\(.merge_group.head_sha)"
        elif .after == null then empty
        elif .forced or (.before | test("^0+$")) then
            "origin/\(.repository.default_branch)...\(.after)"
        else "\(.before)..\(.after)"
        end' "$GITHUB_EVENT_PATH"
}

range=${RANGE:-$(range_of_event)}
if [[ -z $range ]]; then
    echo "::error::This event names no commits to compare. Give the action a range."
    exit 2
fi

reports=$(mktemp -d "$RUNNER_TEMP/revgraph-reports.XXXXXX")
if ! "$revgraph" diff --json -- "$range" >"$reports/report.json"; then
    if [[ $(git rev-parse --is-shallow-repository) == true ]]; then
        echo "::error::revgraph needs the base of the change. Give actions/checkout 'fetch-depth: 0'."
    fi
    exit 2
fi
"$revgraph" diff --format sarif -- "$range" >"$reports/report.sarif"
"$revgraph" affected --json "$range" >"$reports/affected.json"

options=(--format markdown --repo-url "$GITHUB_SERVER_URL/$GITHUB_REPOSITORY")
gates=${FAIL_ON:-}
if [[ -n $gates ]]; then
    options+=(--fail-on "${gates// /}")
fi
status=0
"$revgraph" diff "${options[@]}" -- "$range" >"$reports/report.md" || status=$?
if [[ ! -s $reports/report.md ]]; then
    exit 2
fi
cat "$reports/report.md" >>"$GITHUB_STEP_SUMMARY"

# As JSON, a path stays on one line whatever it holds, and cannot pass for another output.
{
    jq -r '"risk=\(.risk.level)", "broken=\(.broken | length)"' "$reports/report.json"
    jq -r '"tests=\([.tests[].path] | tojson)", "all-tests=\(.all)"' "$reports/affected.json"
    echo "range=$range"
    echo "reports=$reports"
    echo "status=$status"
} >>"$GITHUB_OUTPUT"

# Later steps can then run revgraph on the same store.
dirname "$(command -v "$revgraph")" >>"$GITHUB_PATH"
echo "REVGRAPH_STORE=$REVGRAPH_STORE" >>"$GITHUB_ENV"
