# shellcheck shell=bash
# Completion for bareprof's programs. Options, boards and formats come from the program itself.

_bareprof() {
    local program=${1/#\~/$HOME} word=$2 option=$3 ask=--help choices

    # Bash splits --format=html into three words.
    if [[ $option == = ]]; then
        option=${COMP_WORDS[COMP_CWORD - 2]}
    fi
    if [[ $program == *gmonreport ]]; then
        ask=--help=all
    fi

    if [[ $option == --qemu ]]; then
        choices=$("$program" --list-boards | awk '/^[^ ]/ { print $1 }')
    elif [[ $option == --cpu ]]; then
        choices="cortex-m0 cortex-m0plus cortex-m3 cortex-m4"
    elif [[ $option == --format ]]; then
        choices=$("$program" "$ask" | awk 'listed { print $1 } /^Formats:/ { listed = 1 }')
    elif [[ $word == -* ]]; then
        choices=$("$program" "$ask" | sed -nE 's/^ +(-[^ ]+, )?(--[a-z-]+).*/\2/p')
    fi
    COMPREPLY=()
    for option in $choices; do
        [[ $option != "$word"* ]] || COMPREPLY+=("$option")
    done
}

complete -o default -F _bareprof gmonpull gmonreport gmonstacks
