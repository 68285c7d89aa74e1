"""`python -m mocksched` is the command `mocksched`, for an environment whose bin/ is not on PATH."""

import os
import signal
import sys

from mocksched.command import MockschedError, executable

if __name__ == "__main__":
    # Python ignores these, and the command and its jobs would inherit that.
    signal.signal(signal.SIGPIPE, signal.SIG_DFL)
    signal.signal(signal.SIGXFSZ, signal.SIG_DFL)
    try:
        os.execv(executable(), [executable(), *sys.argv[1:]])
    except (MockschedError, OSError) as error:
        sys.exit(f"mocksched: error: {error}")
