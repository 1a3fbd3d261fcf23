# shellcheck shell=bash disable=SC2034
# Sourced by report.sh. Finds what the event has changed in the tree that is checked out, which is
# the one whose tests will run.

event() {
    jq -r "$1 // empty" "$GITHUB_EVENT_PATH"
}

has_commit() {
    git cat-file -e "$1^{commit}" 2>/dev/null
}

is_ancestor() {
    git merge-base --is-ancestor "$1" "$2" 2>/dev/null
}

range_of_pull_request() {
    local base head
    base=$(event .pull_request.base.sha)
    head=$(event .pull_request.head.sha)
    if [[ $(git rev-parse --quiet --verify 'HEAD^2') == "$head" ]]; then
        # The event's base may be older than the one that GitHub has merged into.
        range=$(git rev-parse 'HEAD^1')..$checkout
    elif is_ancestor "$head" HEAD; then
        range=$base...$checkout
    else
        echo "::warning::The checkout is not known to hold the pull request. The report is of $head."
        range=$base...$head
    fi
}

range_of_push() {
    local before default
    before=$(event .before)
    default=$(event .repository.default_branch)
    local is_default=false
    if [[ $(event .ref) == "refs/heads/$default" ]]; then
        is_default=true
    fi
    if [[ $before =~ ^0+$ ]]; then
        if $is_default; then
            range=$nothing..$checkout
        else
            range=origin/$default...$checkout
        fi
    elif [[ $(event .forced) != true ]]; then
        range=$before..$checkout
    elif ! $is_default && ! is_ancestor HEAD "origin/$default"; then
        range=origin/$default...$checkout
    # No branch leads to what was replaced, so no checkout has brought it.
    elif has_commit "$before" || GIT_TERMINAL_PROMPT=0 git fetch --quiet --no-tags origin "$before"; then
        range=$before..$checkout
    else
        range=$nothing..$checkout
        lost_base=$before
    fi
}

# Sets `range`, unless the event names no commits, and `lost_base` if what it replaced is gone.
find_range() {
    local checkout nothing
    checkout=$(git rev-parse --verify HEAD)
    nothing=$(git hash-object -t tree --stdin </dev/null)
    if [[ -n $(event .pull_request.head.sha) ]]; then
        range_of_pull_request
    elif [[ -n $(event .merge_group.base_sha) ]]; then
        range=$(event .merge_group.base_sha)...$checkout
    elif [[ -n $(event .after) ]]; then
        range_of_push
    fi
}
