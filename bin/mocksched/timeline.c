#include <unistd.h>

#include "base/fail.h"
#include "base/terminal.h"
#include "cluster/folder.h"
#include "report/timeline/timeline.h"

#define AT(member) offsetof(struct timeline_view, member)
static const struct option_row timeline_options[] = {
    {"svg", 0, "FILE", true, .set = option_set_text, .offset = AT(svg_path),
     .help = "draw a picture, to FILE or to standard output"},
    {"width", 0, "COLUMNS", .set = option_set_number, .offset = AT(width),
     .help = "of the text; by default the terminal's"},
    {"last", 0, "DURATION", .set = option_set_duration, .offset = AT(window),
     .help = "only this much of the past"},
    {"follow", 'f', .set = option_set_flag, .offset = AT(is_live),
     .help = "draw it again whenever it changes, until q or Ctrl-C"},
    {0},
};

static int timeline_run(const struct strings *words)
{
    struct timeline_view view = {.window = UNLIMITED, .width = UNLIMITED, .height = UNLIMITED};
    struct strings operands = {0};

    options_read(timeline_options, words, &view, &operands);
    size_t names_file = operands.count && text_equal(view.svg_path, "");
    if (operands.count > names_file)
        die_usage("unexpected argument '%s'", operands.items[names_file]);
    if (names_file)
        view.svg_path = operands.items[0];
    bool prints_svg = text_equal(view.svg_path, "") || text_equal(view.svg_path, "-");
    if (view.is_live && prints_svg)
        die_usage("with --follow, --svg needs a file to keep up to date");

    /* A live view makes no cluster, which would stand in the way of the `init` that it is there to show. */
    struct session *session =
        view.is_live ? session_open_at(folder_find(NULL).home, SESSION_OF_COMMAND) : session_open(NULL);
    if (view.is_live) {
        session_close(session);
        return timeline_follow(session->home, &view);
    }
    session_read(session);
    struct timeline timeline = timeline_gather(session, &view);
    session_end(session);
    int64_t width = view.width == UNLIMITED ? terminal_size(STDOUT_FILENO).columns : view.width;
    if (!view.svg_path)
        fputs(timeline_text(&timeline, width, view.height), stdout);
    else if (prints_svg)
        fputs(timeline_svg(&timeline), stdout);
    else
        timeline_save(view.svg_path, timeline_svg(&timeline));
    return 0;
}

const struct command cmd_mocksched_timeline = {
    .name = "timeline",
    .synopsis = "[OPTIONS]",
    .summary = "draw jobs over nodes and time, waiting included",
    .notes = "Only nodes that have had a job are drawn. Running jobs are drawn on to their time limits.\n\n"
             "On a terminal, --follow fills the window, and shows every node of a small cluster. Elsewhere "
             "it prints one timeline after another, and with --svg FILE it keeps that file up to date. It "
             "goes on after `mocksched init --force`, and ends a few seconds after `mocksched destroy`.",
    .options = timeline_options,
    .run = timeline_run,
};
