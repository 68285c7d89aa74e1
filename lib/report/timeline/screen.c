#include "report/timeline/screen.h"

#include <string.h>
#include <unistd.h>

#include "base/files.h"
#include "base/terminal.h"
#include "base/units.h"

#define OTHER_SCREEN "\033[?1049h"
#define USUAL_SCREEN "\033[?1049l"
#define HIDE_CURSOR "\033[?25l"
#define SHOW_CURSOR "\033[?25h"
#define GO_HOME "\033[H"
#define ERASE_REST_OF_ROW "\033[K"
#define ERASE_REST_OF_SCREEN "\033[J"

static void put(const char *text)
{
    file_write_descriptor(STDOUT_FILENO, text, strlen(text));
}

void screen_open(struct screen *screen)
{
    screen->is_open = true;
    screen->takes_keys = terminal_is_ours(STDIN_FILENO) && tcgetattr(STDIN_FILENO, &screen->modes) == 0;
    if (screen->takes_keys) {
        struct termios modes = screen->modes;
        modes.c_lflag &= ~(tcflag_t)(ECHO | ICANON);
        modes.c_cc[VMIN] = 1;
        modes.c_cc[VTIME] = 0;
        tcsetattr(STDIN_FILENO, TCSANOW, &modes);
    }
    put(OTHER_SCREEN HIDE_CURSOR);
}

void screen_close(struct screen *screen)
{
    if (screen->is_open)
        put(SHOW_CURSOR USUAL_SCREEN);
    if (screen->takes_keys)
        tcsetattr(STDIN_FILENO, TCSANOW, &screen->modes);
    screen->is_open = screen->takes_keys = false;
}

/* In one write, and with nothing erased before it is drawn over, so that it does not flicker. */
void screen_show(const char *picture)
{
    struct terminal_size size = terminal_size(STDOUT_FILENO);
    struct strings lines = strings_fields(picture, '\n');
    struct buf out = {0};

    buf_add(&out, GO_HOME);
    for (int64_t row = 0; row < smaller_of((int64_t)lines.count, size.rows); row++) {
        const char *line = lines.items[row];
        /* At the end of a full row the cursor is still on its last letter, which erasing would take. */
        bool is_full = (int64_t)strlen(line) >= size.columns;
        buf_format(&out, "%s%.*s%s", row ? "\r\n" : "", (int)size.columns, line,
                   is_full ? "" : ERASE_REST_OF_ROW);
    }
    if ((int64_t)lines.count < size.rows)
        buf_add(&out, ERASE_REST_OF_SCREEN);
    put(buf_text(&out));
}
