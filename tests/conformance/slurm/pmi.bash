# For a task that speaks PMI by hand. `one` and `two` send a request in that version, and print the reply.
one() { echo "$1" >&"$PMI_FD" && read -t 10 -r reply <&"$PMI_FD" && echo "$reply"; }
two() {
    printf '%-6s%s' "${#1}" "$1" >&"$PMI_FD" && read -t 10 -r -N 6 length <&"$PMI_FD" &&
        read -t 10 -r -N "$((length))" reply <&"$PMI_FD" && echo "$reply"
}
