#!/usr/bin/env bash
# Writes the reports and the action's outputs. A gate's verdict becomes the output `status`, so
# that the comment is posted before the job fails. Any other error ends the step.
set -euo pipefail

home=$RUNNER_TEMP/revgraph
revgraph=${BINARY:-$home/bin/revgraph}
export REVGRAPH_STORE=$home/store

# shellcheck source=action/range.sh
source "$(dirname "${BASH_SOURCE[0]}")/range.sh"

range=${RANGE:-}
range=${range//$'\n'/ }
lost_base=
if [[ -z $range ]]; then
    find_range
fi
if [[ -z $range ]]; then
    echo "::error::This event names no commits to compare. Give the action a range."
    exit 2
elif [[ $range == -* ]]; then
    echo "::error::The input 'range' takes revisions, not options."
    exit 2
fi

reports=$(mktemp -d "$RUNNER_TEMP/revgraph-reports.XXXXXX")
if ! "$revgraph" diff --json "$range" -- >"$reports/report.json"; then
    if [[ $(git rev-parse --is-shallow-repository) == true ]]; then
        echo "::error::revgraph needs the base of the change. Give actions/checkout 'fetch-depth: 0'."
    fi
    exit 2
fi
"$revgraph" diff --format sarif "$range" -- >"$reports/report.sarif"
"$revgraph" affected --json "$range" -- >"$reports/affected.json"

options=(--format markdown --repo-url "$GITHUB_SERVER_URL/$GITHUB_REPOSITORY")
gates=${FAIL_ON:-}
if [[ -n $gates ]]; then
    options+=(--fail-on "${gates// /}")
fi
status=0
"$revgraph" diff "${options[@]}" "$range" -- >"$reports/report.md" || status=$?
if [[ ! -s $reports/report.md ]]; then
    exit 2
fi
if [[ -n $lost_base ]]; then
    echo "::warning::The force-push replaced $lost_base, which cannot be fetched. Every test is selected."
    if [[ $gates =~ broken|suspected|api|rules ]]; then
        echo "::error::Without that commit, nothing says which references the push has broken."
        status=2
    fi
fi
cat "$reports/report.md" >>"$GITHUB_STEP_SUMMARY"

# As JSON, a path stays on one line whatever it holds, and cannot pass for another output.
{
    jq -r '"risk=\(.risk.level)", "broken=\(.broken | length)"' "$reports/report.json"
    jq -r '"tests=\([.tests[].path] | tojson)", "all-tests=\(.all or .projects_without_tests != [])"' "$reports/affected.json"
    echo "range=$range"
    echo "reports=$reports"
    echo "status=$status"
} >>"$GITHUB_OUTPUT"

# Later steps can then run revgraph on the same store.
dirname "$(command -v "$revgraph")" >>"$GITHUB_PATH"
echo "REVGRAPH_STORE=$REVGRAPH_STORE" >>"$GITHUB_ENV"
