#include "base/progress.h"

#include <poll.h>
#include <string.h>
#include <unistd.h>

#include "base/fail.h"
#include "base/files.h"
#include "base/os.h"
#include "base/terminal.h"
#include "base/units.h"

enum { FIRST_DELAY = 700, INTERVAL = 250 }; /* milliseconds */
enum { WIDEST = 160, ECHO_WIDTH = 2 };      /* the terminal adds "^C" */

static struct {
    progress_describer *describe; /* NULL while there is nothing to show */
    void *context;
    int64_t due;
    volatile sig_atomic_t width; /* of what is on the screen */
} progress;

/* With blanks, which every terminal understands. Safe in a signal handler. */
void progress_erase(void)
{
    char blanks[WIDEST + ECHO_WIDTH + 2];
    size_t length = (size_t)progress.width + ECHO_WIDTH + 2;
    if (!progress.width)
        return;
    progress.width = 0;
    memset(blanks, ' ', length);
    blanks[0] = blanks[length - 1] = '\r';
    file_write_descriptor(STDERR_FILENO, blanks, length);
}

/* A terminal takes nothing after Ctrl-S. */
static bool can_draw(void)
{
    return terminal_is_ours(STDERR_FILENO) && poll(&(struct pollfd){STDERR_FILENO, POLLOUT}, 1, 0) > 0;
}

static void erase_and_die(int signal)
{
    if (can_draw())
        progress_erase();
    raise(signal);
}

void progress_begin(progress_describer *describe, void *context)
{
    static const int endings[] = {SIGINT, SIGTERM};
    if (!isatty(STDERR_FILENO))
        return;
    progress.describe = describe;
    progress.context = context;
    progress.due = os_steady_time() + FIRST_DELAY;
    for (size_t index = 0; index < COUNT_OF(endings); index++) {
        struct sigaction action;
        if (sigaction(endings[index], NULL, &action) == 0 && action.sa_handler == SIG_DFL)
            sigaction(endings[index],
                      &(struct sigaction){.sa_handler = erase_and_die, .sa_flags = (int)SA_RESETHAND}, NULL);
    }
}

void progress_update(void)
{
    if (!progress.describe || os_steady_time() < progress.due)
        return;
    progress.due = os_steady_time() + INTERVAL;
    if (!can_draw())
        return;
    struct pool *pool = pool_enter();
    /* A line that wraps could not be drawn over. */
    int room = (int)larger_of(0, smaller_of(terminal_size(STDERR_FILENO).columns - ECHO_WIDTH - 1, WIDEST));
    const char *text = text_format("%s: %s", program_name(), progress.describe(progress.context));
    progress.width = (int)smaller_of(room, larger_of(progress.width, (int64_t)strlen(text)));
    const char *line = text_format("\r%-*.*s", progress.width, progress.width, text);
    file_write_descriptor(STDERR_FILENO, line, strlen(line));
    pool_leave(pool);
}

int64_t progress_deadline(void)
{
    return progress.describe ? progress.due : UNLIMITED;
}

void progress_end(void)
{
    progress.describe = NULL;
    progress_erase();
}
