#include <stdlib.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include "base/fail.h"
#include "base/files.h"
#include "report/timeline/timeline.h"

enum { USUAL_WIDTH = 80, WIDEST = 1000, SHARED_FILE = 0666 };

struct timeline_options {
    const char *svg;
    int64_t width, window;
};

#define AT(member) offsetof(struct timeline_options, member)
static const struct option_row timeline_options[] = {
    {"svg", 0, "FILE", true, .set = option_set_text, .offset = AT(svg),
     .help = "draw a picture, to FILE or to standard output"},
    {"width", 0, "COLUMNS", .set = option_set_number, .offset = AT(width),
     .help = "of the text; by default the terminal's"},
    {"last", 0, "DURATION", .set = option_set_duration, .offset = AT(window),
     .help = "only this much of the past"},
    {0},
};

static int64_t terminal_width(void)
{
    struct winsize size = {0};
    return ioctl(STDOUT_FILENO, TIOCGWINSZ, &size) == 0 && size.ws_col ? size.ws_col : USUAL_WIDTH;
}

static int timeline_run(const struct strings *words)
{
    struct timeline_options options = {.width = terminal_width(), .window = UNLIMITED};
    struct strings operands = {0};

    options_read(timeline_options, words, &options, &operands);
    size_t names_file = operands.count && text_equal(options.svg, "");
    if (operands.count > names_file)
        die_usage("unexpected argument '%s'", operands.items[names_file]);
    const char *path = names_file ? operands.items[0] : options.svg;

    struct session *session = session_open(NULL);
    session_read(session);
    struct timeline timeline = timeline_gather(session, options.window);
    session_end(session);
    if (!path && !timeline.spans.count)
        puts("There are no jobs to draw.");
    else if (!path)
        timeline_print(&timeline, smaller_of(larger_of(options.width, 0), WIDEST));
    else if (!*path || text_equal(path, "-"))
        fputs(timeline_svg(&timeline), stdout);
    else if (!file_write(path, timeline_svg(&timeline), SHARED_FILE))
        die_errno("cannot write %s", path);
    return 0;
}

const struct command cmd_mocksched_timeline = {
    .name = "timeline",
    .synopsis = "[OPTIONS]",
    .summary = "draw jobs over nodes and time, waiting included",
    .notes = "Only nodes that have had a job are drawn. Running jobs are drawn on to their time limits.",
    .options = timeline_options,
    .run = timeline_run,
};
