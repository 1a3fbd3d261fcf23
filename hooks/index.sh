#!/bin/sh
# Indexes HEAD in the background, so that the next revgraph command finds its work done.
# It serves as post-commit, post-merge, post-checkout and post-rewrite, and starts no process
# unless there is something to index. `revgraph hooks install` fills in the next two lines.
program=revgraph
previous=

hook=${0##*/}

is_rebasing() {
    git_dir=${GIT_DIR:-.git}
    if [ -f "$git_dir" ]; then
        IFS= read -r git_dir <"$git_dir"
        git_dir=${git_dir#gitdir: }
    fi
    [ -d "$git_dir/rebase-merge" ] || [ -d "$git_dir/rebase-apply" ]
}

has_work() {
    case $hook in
    # It runs once, at the end of a rebase. An amended commit has had its post-commit.
    post-rewrite) [ "${1-}" = rebase ] ;;
    post-checkout) [ "${1-}" != "${2-}" ] && ! is_rebasing ;;
    *) ! is_rebasing ;;
    esac
}

if has_work "$@"; then
    (
        # A git client that is no terminal may have another PATH, so the full path comes first.
        [ -x "$program" ] || program=revgraph
        trap '' HUP
        exec nice "$program" hooks run
    ) </dev/null >/dev/null 2>&1 &
fi

# The hook that was here before gets the arguments and the input, and decides the exit status.
if [ -n "$previous" ] && [ -x "${0%/*}/../$previous/$hook" ]; then
    exec "${0%/*}/../$previous/$hook" "$@"
fi
