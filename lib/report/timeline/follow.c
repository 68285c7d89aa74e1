/* `timeline --follow`: shows each picture that a painter sends, and looks after the terminal. */
#include <poll.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/fail.h"
#include "base/terminal.h"
#include "cluster/folder.h"
#include "machine/programs.h"
#include "report/timeline/painter.h"
#include "report/timeline/screen.h"

/* Milliseconds: between pictures, between looks for the next cluster, and until there is taken to be none. */
enum { SCREEN_INTERVAL = 200, FILE_INTERVAL = 1000, RETRY_INTERVAL = 100, PATIENCE = 3000 };
enum { GOES_ON = -1 }; /* in place of an exit status */

struct follower {
    const char *home;
    struct timeline_view view;
    bool uses_screen;
    int signals;
    struct painter painter;
    struct buf received;   /* from it, since its last whole picture */
    int64_t gives_up_at;   /* a steady time; UNLIMITED unless the last painter has ended by itself */
    bool is_in_background; /* after Ctrl-Z and `bg` */
};

/* Static, so that die() too leaves the terminal as it was. */
static struct screen screen;
static pid_t screen_owner;

static void close_screen_at_exit(void)
{
    if (screen_owner == getpid())
        screen_close(&screen);
}

static void start_painter(struct follower *follower)
{
    struct timeline_view view = follower->view;
    struct terminal_size size = terminal_size(STDOUT_FILENO);
    if (follower->uses_screen || view.width == UNLIMITED)
        view.width = smaller_of(view.width, size.columns);
    if (follower->uses_screen)
        view.height = size.rows;
    buf_clear(&follower->received);
    follower->painter =
        painter_start(follower->home, &view, follower->uses_screen ? SCREEN_INTERVAL : FILE_INTERVAL);
}

/* In one step, so that a viewer never finds half a picture. A link or a device is written through. */
static void replace_file(const char *path, const char *picture)
{
    const char *draft = text_format("%s.%s", path, new_uuid());
    bool is_plain = path_type(path) == S_IFREG || !path_exists(path);
    if (is_plain && file_write(draft, picture, SHARED_FILE) && rename(draft, path) == 0)
        return;
    unlink(draft);
    timeline_save(path, picture);
}

static void show(const struct follower *follower, const char *picture)
{
    if (follower->view.svg_path) {
        replace_file(follower->view.svg_path, picture);
    } else if (follower->uses_screen) {
        if (!screen.is_open)
            screen_open(&screen);
        screen_show(picture);
    } else {
        puts(picture);
        fflush(stdout);
    }
}

/* The painter has ended. Unless another cluster takes the place of its one, its complaint is the last word.
 */
static int bear_loss(struct follower *follower)
{
    painter_stop(&follower->painter);
    if (follower->gives_up_at == UNLIMITED || folder_at(follower->home).state == FOLDER_UNFINISHED)
        follower->gives_up_at = os_steady_time() + PATIENCE;
    if (os_steady_time() < follower->gives_up_at)
        return GOES_ON;
    screen_close(&screen);
    fputs(buf_text(&follower->received), stderr);
    return EXIT_FAILURE;
}

static int receive(struct follower *follower)
{
    struct buf *received = &follower->received;
    char bytes[BUFSIZ];
    ssize_t length = read(follower->painter.socket, bytes, sizeof bytes);
    if (length <= 0)
        return bear_loss(follower);
    buf_add_bytes(received, bytes, (size_t)length);
    for (size_t end; (end = strlen(received->bytes)) < received->length; buf_drop(received, end + 1)) {
        show(follower, received->bytes);
        follower->gives_up_at = UNLIMITED;
    }
    return GOES_ON;
}

/* Stops this process as Ctrl-Z would have, had it not been caught. */
static void suspend(struct follower *follower)
{
    sigset_t stop;
    sigemptyset(&stop);
    sigaddset(&stop, SIGTSTP);
    screen_close(&screen);
    raise(SIGTSTP);
    sigprocmask(SIG_UNBLOCK, &stop, NULL);
    sigprocmask(SIG_BLOCK, &stop, NULL);
    follower->is_in_background = follower->uses_screen && !terminal_is_ours(STDOUT_FILENO);
}

static int take_signal(struct follower *follower)
{
    int signal = os_take_signal(follower->signals, NULL);
    /* The next one starts from the terminal's new size. */
    painter_stop(&follower->painter);
    if (signal == SIGTSTP)
        suspend(follower);
    return signal == SIGTSTP || signal == SIGWINCH ? GOES_ON : EXIT_SIGNAL_BASE + signal;
}

static int take_key(void)
{
    char key = 0;
    return read(STDIN_FILENO, &key, 1) <= 0 || key == 'q' ? EXIT_SUCCESS : GOES_ON;
}

static int take_turn(struct follower *follower)
{
    enum { SIGNAL, PICTURE, KEY, HANGUP };
    struct pollfd events[] = {
        [SIGNAL] = {follower->signals, POLLIN},
        [PICTURE] = {follower->painter.socket, POLLIN},
        [KEY] = {screen.takes_keys ? STDIN_FILENO : -1, POLLIN},
        [HANGUP] = {follower->view.svg_path ? -1 : STDOUT_FILENO},
    };
    poll(events, COUNT_OF(events), follower->painter.process ? -1 : RETRY_INTERVAL);
    if (events[SIGNAL].revents)
        return take_signal(follower);
    if (events[HANGUP].revents)
        return EXIT_SUCCESS;
    if (events[KEY].revents)
        return take_key();
    if (events[PICTURE].revents)
        return receive(follower);
    follower->is_in_background &= !terminal_is_ours(STDOUT_FILENO);
    if (!follower->painter.process && !follower->is_in_background)
        start_painter(follower);
    return GOES_ON;
}

int timeline_follow(const char *home, const struct timeline_view *view)
{
    static const int on_screen[] = {SIGINT, SIGQUIT, SIGTERM, SIGHUP, SIGTSTP, SIGWINCH, 0};
    static const int elsewhere[] = {SIGTERM, 0};
    bool uses_screen = !view->svg_path && isatty(STDOUT_FILENO) && !text_equal(getenv("TERM"), "dumb");
    struct follower follower = {
        .home = home,
        .view = *view,
        .uses_screen = uses_screen,
        .signals = os_catch_signals(uses_screen ? on_screen : elsewhere),
        .gives_up_at = UNLIMITED,
    };
    int status = GOES_ON;

    buf_add(&follower.received, ""); /* so that it lies in this pool, and not in a turn's */
    screen_owner = getpid();
    atexit(close_screen_at_exit);
    start_painter(&follower);
    while (status == GOES_ON) {
        struct pool *turn = pool_enter();
        status = take_turn(&follower);
        pool_leave(turn);
    }
    painter_stop(&follower.painter);
    screen_close(&screen);
    return status;
}
