# after_typing SETUP KEYS...: starts a real bash on a terminal, runs the line SETUP there, and prints the command line
# that each KEYS leaves, with a bar at its end. With SHELL_RUNNER set, that command starts the shell.
after_typing() {
    local keys
    # Ctrl-T saves the line and empties it.
    printf '%s\n' "$1" "bind -x '\"\\C-t\": printf \"%s|\\n\" \"\$READLINE_LINE\" >>typed; READLINE_LINE='" 'PS1=ready:' >bashrc
    rm -f typed
    # shellcheck disable=SC2086
    {
        echo 'see ready:'
        for keys in "${@:2}"; do printf 'type %s\\x14\n' "$keys"; done
        printf 'type exit\\n\n'
    } | "$ROOT/tests/support/terminal.py" ${SHELL_RUNNER-} env TERM=dumb INPUTRC=/dev/null bash --rcfile bashrc >/dev/null
    cat typed
}
