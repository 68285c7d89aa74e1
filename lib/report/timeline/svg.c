/* The timeline as a picture: CPUs of nodes above, and below a bar for each job or the length of the queue. */
#include <math.h>
#include <string.h>

#include "base/markup.h"
#include "report/table.h"
#include "report/timeline/timeline.h"

enum {
    WIDTH = 1000,
    LEFT = 170,
    PLOT_WIDTH = WIDTH - LEFT - 20,
    LINE = 16, /* of text */
    LETTER_WIDTH = 7,
    TALLEST_TRACK = 48,
    NODES_HEIGHT = 520,
    QUEUE_HEIGHT = 110,
    MOST_BARS = 40,
};

/* Told apart with the common kinds of colour blindness too. Further users share the last. */
static const char *const colours[] = {"#4477aa", "#ee6677", "#228833", "#ccaa22", "#33aacc",
                                      "#aa3377", "#ee7733", "#332288", "#999999"};

struct picture {
    const struct timeline *timeline;
    struct buf body;
    double y; /* of what is drawn next */
};

static const char *colour_of(size_t user)
{
    return colours[user < COUNT_OF(colours) ? user : COUNT_OF(colours) - 1];
}

static double x_at(const struct timeline *timeline, int64_t time)
{
    return LEFT + timeline_position(timeline, time, PLOT_WIDTH);
}

static void add_text(struct picture *picture, double x, double y, const char *attributes, const char *text)
{
    buf_format(&picture->body, "<text x=\"%.1f\" y=\"%.1f\"%s>%s</text>\n", x, y, attributes,
               markup_xml(text));
}

static void add_label(struct picture *picture, double middle, const char *text)
{
    enum { MOST_BYTES = (LEFT - 10) / (LETTER_WIDTH - 1) };
    size_t length = strnlen(text, MOST_BYTES);
    while ((text[length] & 0xc0) == 0x80)
        length--;
    add_text(picture, LEFT - 6, middle + 4, " text-anchor=\"end\"", text_slice(text, length));
}

static void add_heading(struct picture *picture, const char *text)
{
    picture->y += LINE * 1.5;
    add_text(picture, LEFT, picture->y - 6, " font-weight=\"bold\"", text);
}

static void add_box(struct picture *picture, double x, double right, double y, double height,
                    const char *attributes)
{
    buf_format(&picture->body, "<rect x=\"%.2f\" y=\"%.2f\" width=\"%.2f\" height=\"%.2f\" %s/>\n", x, y,
               fmax(right - x, 1), height, attributes);
}

/* What it has run, and fainter what it may still run. */
static void add_run(struct picture *picture, const struct span *span, double y, double height)
{
    const struct timeline *timeline = picture->timeline;
    double start = x_at(timeline, span->start);
    double end = x_at(timeline, span->end);
    const char *edge =
        height >= 3 && x_at(timeline, span->limit) - start >= 3 ? "stroke=\"#fff\" stroke-width=\"0.6\"" : "";

    if (span->limit > span->end)
        add_box(picture, end, x_at(timeline, span->limit), y, height,
                text_format("opacity=\"0.35\" %s", edge));
    add_box(picture, start, end, y, height, edge);
    if (height >= 11 && end - start >= (double)(LETTER_WIDTH * strlen(span->label) + 4))
        add_text(picture, (start + end) / 2, y + height / 2 + 4,
                 " text-anchor=\"middle\" style=\"fill:#fff\"", span->label);
}

static void open_group(struct picture *picture, const struct span *span)
{
    const struct job *job = span->job;
    const char *title =
        text_format("%s %s (%s): %s, waited %s, ran %s", span->label, job->request.name, job->request.user,
                    job_state_name(job->state), duration_brief(span->start - span->queued),
                    duration_brief(span->end - span->start));
    buf_format(&picture->body, "<g fill=\"%s\"><title>%s</title>\n", colour_of(span->user),
               markup_xml(title));
}

/* The engine counts a node's CPUs without naming them, so each job takes the first that are free. */
static void add_share(struct picture *picture, const struct span *span, int64_t cpus,
                      const struct track *track, int64_t *busy_until, double top, double height)
{
    for (int64_t cpu = 0; cpu < track->cpus && cpus > 0; cpu++) {
        int64_t first = cpu;
        for (; cpu < track->cpus && cpus > 0 && busy_until[cpu] <= span->start; cpu++, cpus--)
            busy_until[cpu] = larger_of(span->limit, span->start);
        if (cpu > first)
            add_run(picture, span, top + height * (double)first / (double)track->cpus,
                    height * (double)(cpu - first) / (double)track->cpus);
    }
}

static int compare_starts(const void *left, const void *right)
{
    const struct span *one = *(const struct span *const *)left;
    const struct span *other = *(const struct span *const *)right;
    return one->start != other->start ? order_of(one->start, other->start) : order_of(one - other, 0);
}

static void add_nodes(struct picture *picture)
{
    const struct timeline *timeline = picture->timeline;
    size_t count = timeline->tracks.count;
    double pitch = fmin(TALLEST_TRACK, (double)NODES_HEIGHT / (double)larger_of(1, (int64_t)count));
    double height = pitch > LINE ? pitch - 3 : pitch;
    int64_t **busy_until = pool_array(count, sizeof *busy_until);
    struct {
        LIST_OF(const struct span *);
    } started = {0};

    add_heading(picture, "Nodes (a job's height is its part of the CPUs)");
    for (size_t i = 0; i < count; i++) {
        busy_until[i] = pool_array((size_t)timeline->tracks.items[i].cpus, sizeof **busy_until);
        add_box(picture, LEFT, LEFT + PLOT_WIDTH, picture->y + pitch * (double)i, height,
                "fill=\"#000\" opacity=\"0.05\"");
        if (i % (size_t)ceil(LINE / pitch) == 0)
            add_label(picture, picture->y + pitch * (double)i + height / 2, timeline->tracks.items[i].name);
    }
    list_each(span, &timeline->spans)
        if (span->has_started)
            list_add(&started, span);
    list_sort(&started, compare_starts);
    list_each(span, &started) {
        struct pool *pool = pool_enter();
        open_group(picture, *span);
        list_each(share, &(*span)->job->allocation.shares) {
            size_t track = timeline->track_of_node[share->node];
            add_share(picture, *span, share->cpus, &timeline->tracks.items[track], busy_until[track],
                      picture->y + pitch * (double)track, height);
        }
        buf_add(&picture->body, "</g>\n");
        pool_leave(pool);
    }
    picture->y += pitch * (double)count;
}

static void add_bars(struct picture *picture)
{
    const struct timeline *timeline = picture->timeline;
    add_heading(picture, "Jobs (thin: waiting)");
    list_each(span, &timeline->spans) {
        add_label(picture, picture->y + LINE / 2.0,
                  text_format("%s %s", span->label, span->job->request.name));
        open_group(picture, span);
        if (span->start > span->queued || !span->has_started)
            add_box(picture, x_at(timeline, span->queued), x_at(timeline, span->start),
                    picture->y + LINE / 2.0 - 1, 2, "");
        if (span->has_started)
            add_run(picture, span, picture->y + 3, LINE - 6);
        buf_add(&picture->body, "</g>\n");
        picture->y += LINE;
    }
}

static void add_queue(struct picture *picture)
{
    const int64_t *lengths = timeline_queue_lengths(picture->timeline, PLOT_WIDTH);
    int64_t longest = 1;

    add_heading(picture, "Jobs waiting");
    for (size_t x = 0; x < PLOT_WIDTH; x++)
        longest = larger_of(longest, lengths[x]);
    add_label(picture, picture->y + 4, text_of_number(longest));
    picture->y += QUEUE_HEIGHT;
    add_label(picture, picture->y - 4, "0");
    buf_format(&picture->body, "<path fill=\"#888\" d=\"M%d %.1f", LEFT, picture->y);
    for (size_t x = 0; x < PLOT_WIDTH; x++)
        buf_format(&picture->body, "V%.1fh1",
                   picture->y - (double)lengths[x] * QUEUE_HEIGHT / (double)longest);
    buf_format(&picture->body, "V%.1fz\"/>\n", picture->y);
}

static void add_legend(struct picture *picture)
{
    const struct strings *users = &picture->timeline->users;
    double x = LEFT;
    for (size_t i = 0; i < users->count && i < COUNT_OF(colours); i++) {
        const char *name =
            i + 1 == COUNT_OF(colours) && users->count > COUNT_OF(colours) ? "others" : users->items[i];
        add_box(picture, x, x + 10, picture->y - 9, 10, text_format("fill=\"%s\"", colour_of(i)));
        add_text(picture, x + 14, picture->y, "", name);
        x += (double)(28 + LETTER_WIDTH * strlen(name));
    }
}

static void add_axis(struct picture *picture, double top)
{
    const struct timeline *timeline = picture->timeline;
    int64_t tick = timeline_tick(timeline, 10);

    for (int64_t offset = 0; offset <= timeline->to - timeline->from; offset += tick) {
        double x = x_at(timeline, timeline->from + offset);
        add_box(picture, x - 0.5, x, picture->y + 2, 5, "fill=\"#555\"");
        add_text(picture, x, picture->y + LINE + 4, " text-anchor=\"middle\"",
                 offset ? text_format("+%s", duration_brief(offset)) : "0");
    }
    add_box(picture, LEFT, LEFT + PLOT_WIDTH, picture->y + 2, 1, "fill=\"#555\"");
    if (timeline->now < timeline->to) {
        double x = x_at(timeline, timeline->now);
        add_box(picture, x - 0.5, x, top, picture->y - top, "fill=\"#222\"");
        add_text(picture, x, picture->y + 2 * LINE + 2, " text-anchor=\"middle\" font-style=\"italic\"",
                 "now");
    }
    picture->y += 2.75 * LINE;
}

const char *timeline_svg(const struct timeline *timeline)
{
    struct picture picture = {.timeline = timeline, .y = 2.75 * LINE};

    add_text(&picture, LEFT, 1.5 * LINE, " font-size=\"15\" font-weight=\"bold\"",
             text_format("%s: %s from %s", timeline->cluster, counted((int64_t)timeline->spans.count, "job"),
                         report_time(timeline->from)));
    add_legend(&picture);
    double top = picture.y + 1.5 * LINE;
    add_nodes(&picture);
    (timeline->spans.count <= MOST_BARS ? add_bars : add_queue)(&picture);
    add_axis(&picture, top);
    return text_format(
        "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"%d\" height=\"%.0f\" viewBox=\"0 0 %d %.0f\" "
        "font-family=\"sans-serif\" font-size=\"11\" fill=\"#222\">\n"
        "<rect width=\"100%%\" height=\"100%%\" fill=\"#fff\"/>\n%s</svg>\n",
        WIDTH, picture.y, WIDTH, picture.y, picture.body.bytes);
}
