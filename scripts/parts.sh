# shellcheck shell=bash disable=SC2154
# For scripts that have a function for each part, their names in $all, and a $usage.

# run_parts [PART]...: runs these, or all of them, and tells each one's time.
run_parts() {
    for part in "$@"; do
        case $part in -h | --help) echo "$usage" && exit ;; esac
        [[ " ${all[*]} " == *" $part "* ]] || { echo "$usage" >&2 && exit 2; }
    done
    [ $# != 0 ] || set -- "${all[@]}"

    # A failed part does not stop the rest. Bash would ignore `set -e` inside an `if` or before `||`.
    set +e
    failed=()
    for part in "$@"; do
        SECONDS=0
        (set -e; "$part")
        # shellcheck disable=SC2181
        [ $? = 0 ] || failed+=("$part")
        echo "$part took $SECONDS s"
    done
    [ ${#failed[@]} = 0 ] || { echo "These failed: ${failed[*]}" >&2 && exit 1; }
}
