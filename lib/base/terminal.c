#include "base/terminal.h"

#include <sys/ioctl.h>
#include <unistd.h>

enum { USUAL_COLUMNS = 80, USUAL_ROWS = 24 };

struct terminal_size terminal_size(int descriptor)
{
    struct winsize size = {0};
    ioctl(descriptor, TIOCGWINSZ, &size);
    return (struct terminal_size){size.ws_col ? size.ws_col : USUAL_COLUMNS,
                                  size.ws_row ? size.ws_row : USUAL_ROWS};
}

bool terminal_is_ours(int descriptor)
{
    pid_t foreground = tcgetpgrp(descriptor);
    return isatty(descriptor) && (foreground <= 0 || foreground == getpgrp());
}
