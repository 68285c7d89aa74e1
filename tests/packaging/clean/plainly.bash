# As root, the building and the jobs are left to the user nobody.

PLAIN_USER=()
((EUID != 0)) || PLAIN_USER=(setpriv --reuid=nobody --regid=nogroup --clear-groups)

# plainly COMMAND...: as a user who never saw the checkout. Compilers go through ccache, so only the first build is slow.
plainly() { "${PLAIN_USER[@]}" env -u BUILD PATH=/usr/lib/ccache:/usr/bin:/bin "$@"; }
