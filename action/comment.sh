#!/usr/bin/env bash
# Posts $REPORT on the pull request, or updates the comment that an earlier run posted.
set -euo pipefail

marker='<!-- revgraph -->'
page_size=100
issues=repos/$GITHUB_REPOSITORY/issues
response=$(mktemp)
trap 'rm -f "$response"' EXIT

# Prints the HTTP status, and leaves the body in $response. The token stays off the command line.
request() {
    local method=$1 path=$2
    shift 2
    printf 'Authorization: Bearer %s\n' "$TOKEN" |
        curl --silent --show-error --max-time 60 --request "$method" --header @- \
            --header 'Accept: application/vnd.github+json' \
            --output "$response" --write-out '%{http_code}' "$@" "$GITHUB_API_URL/$path"
}

# A pull request from a fork gets a token that cannot write, which is no fault of the change.
expect_success() {
    case $1 in
    2??) ;;
    403)
        echo "::warning::The token may not comment here. It needs 'pull-requests: write'," \
            "which a fork's does not get. The job summary has the report."
        exit 0
        ;;
    *)
        echo "::error::GitHub answered $1: $(jq -c .message "$response" 2>/dev/null)"
        exit 2
        ;;
    esac
}

# Anyone can write the marker, so the author counts too. An app's token has no user.
login=
if [[ $(request GET user) == 200 ]]; then
    login=$(jq -r .login "$response")
fi

comment=
for ((page = 1; ; page++)); do
    expect_success "$(request GET "$issues/$PULL_REQUEST/comments?per_page=$page_size&page=$page")"
    comment=$(jq -r --arg marker "$marker" --arg login "$login" '
        map(select(if $login == "" then .user.type == "Bot" else .user.login == $login end)
            | select(.body // "" | startswith($marker))) | .[0].id // empty' "$response")
    if [[ -n $comment ]] || (($(jq length "$response") < page_size)); then
        break
    fi
done

jq --raw-input --slurp '{body: .}' "$REPORT" >"$REPORT.json"
body=(--header 'Content-Type: application/json' --data-binary "@$REPORT.json")
if [[ -n $comment ]]; then
    expect_success "$(request PATCH "$issues/comments/$comment" "${body[@]}")"
else
    expect_success "$(request POST "$issues/$PULL_REQUEST/comments" "${body[@]}")"
fi
