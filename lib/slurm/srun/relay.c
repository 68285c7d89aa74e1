#include "slurm/srun/relay.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <string.h>
#include <unistd.h>

#include "base/pool.h"

/* Bytes. A longer line is passed on in pieces. */
enum { CHUNK = 65536, LONGEST_LINE = 65536, LONGEST_LABELLED_LINE = 1024, INPUT_WINDOW = 1 << 20 };

struct sink {
    int descriptor;
    struct buf pending;
    size_t written;
};

struct outlet {
    int descriptor; /* -1 once it has ended */
    size_t sink;
    const char *label;
    bool by_lines;
    struct buf line;
};

struct inlet {
    int descriptor;
    size_t fed; /* of the window */
};

struct relay {
    struct pool *pool;
    int input; /* -1 once it has ended */
    char *window;
    size_t filled;
    struct {
        LIST_OF(struct inlet);
    } inlets;
    struct {
        LIST_OF(struct outlet);
    } outlets;
    struct {
        LIST_OF(struct sink);
    } sinks;
};

struct relay *relay_create(int input)
{
    struct relay *relay = pool_new(struct relay);
    *relay = (struct relay){.pool = pool_create(), .input = input};
    return relay;
}

/* Only srun's own end is made non-blocking. */
static bool make_pipe(int *ends, int own_end)
{
    return pipe2(ends, O_CLOEXEC) == 0 && fcntl(ends[own_end], F_SETFL, O_NONBLOCK) == 0;
}

int relay_add_input(struct relay *relay)
{
    int ends[2];
    if (!make_pipe(ends, 1))
        return -1;
    if (!relay->window)
        relay->window = pool_alloc(INPUT_WINDOW);
    list_add(&relay->inlets, (struct inlet){.descriptor = ends[1]});
    return ends[0];
}

int relay_add_output(struct relay *relay, int destination, const char *label, bool by_lines)
{
    int ends[2];
    if (!make_pipe(ends, 0))
        return -1;
    size_t sink = 0;
    while (sink < relay->sinks.count && relay->sinks.items[sink].descriptor != destination)
        sink++;
    if (sink == relay->sinks.count)
        list_add(&relay->sinks, (struct sink){.descriptor = destination});
    list_add(&relay->outlets, (struct outlet){ends[0], sink, label, by_lines || label});
    return ends[1];
}

static void close_once(int *descriptor)
{
    if (*descriptor >= 0)
        close(*descriptor);
    *descriptor = -1;
}

/* ---- Output ---- */

/* The descriptor is shared with other programs, so it cannot be made non-blocking; a write of PIPE_BUF bytes
 * to one that is ready does not block. What nobody reads any more is dropped. */
static void flush_sink(struct sink *sink, bool waits)
{
    while (sink->written < sink->pending.length) {
        if (poll(&(struct pollfd){sink->descriptor, POLLOUT}, 1, waits ? -1 : 0) == 0)
            return;
        const char *start = sink->pending.bytes + sink->written;
        size_t length = sink->pending.length - sink->written;
        if (length > PIPE_BUF) {
            const char *line_end = memrchr(start, '\n', PIPE_BUF);
            length = line_end ? (size_t)(line_end + 1 - start) : PIPE_BUF;
        }
        ssize_t count = write(sink->descriptor, start, length);
        if (count < 0 && errno != EAGAIN && errno != EINTR)
            break;
        sink->written += count > 0 ? (size_t)count : 0;
    }
    buf_clear(&sink->pending);
    sink->written = 0;
}

static void pass_line(struct relay *relay, struct outlet *outlet)
{
    struct buf *pending = &relay->sinks.items[outlet->sink].pending;
    if (outlet->line.length == 0)
        return;
    buf_add(pending, text_or(outlet->label, ""));
    buf_add_bytes(pending, outlet->line.bytes, outlet->line.length);
    if (outlet->label && outlet->line.bytes[outlet->line.length - 1] != '\n')
        buf_add_char(pending, '\n');
    buf_clear(&outlet->line);
}

/* False if there was nothing to read. */
static bool read_outlet(struct relay *relay, struct outlet *outlet)
{
    char bytes[CHUNK];
    ssize_t count = outlet->descriptor < 0 ? -1 : read(outlet->descriptor, bytes, sizeof bytes);
    struct pool *outer = pool_use(relay->pool);
    for (const char *at = bytes, *end = bytes + (count > 0 ? count : 0); at < end;) {
        const char *line_end =
            outlet->label ? memchr(at, '\n', (size_t)(end - at)) : memrchr(at, '\n', (size_t)(end - at));
        const char *next = line_end ? line_end + 1 : end;
        size_t longest = outlet->label ? LONGEST_LABELLED_LINE : LONGEST_LINE;
        if (outlet->label && (size_t)(next - at) > longest - outlet->line.length)
            next = at + (longest - outlet->line.length);
        buf_add_bytes(&outlet->line, at, (size_t)(next - at));
        if (line_end || !outlet->by_lines || outlet->line.length >= longest)
            pass_line(relay, outlet);
        at = next;
    }
    if (count == 0) {
        pass_line(relay, outlet);
        close_once(&outlet->descriptor);
    }
    pool_use(outer);
    return count > 0;
}

static bool is_backed_up(const struct relay *relay, const struct outlet *outlet)
{
    return relay->sinks.items[outlet->sink].pending.length > 0;
}

void relay_catch_up(struct relay *relay)
{
    list_each(outlet, &relay->outlets) {
        /* The second read meets the end of a task that has ended. */
        for (int turn = 0; turn < 2 && !is_backed_up(relay, outlet); turn++) {
            read_outlet(relay, outlet);
            flush_sink(&relay->sinks.items[outlet->sink], false);
        }
    }
}

void relay_make_room(struct relay *relay)
{
    list_each(outlet, &relay->outlets) {
        read_outlet(relay, outlet);
        flush_sink(&relay->sinks.items[outlet->sink], true);
    }
}

void relay_finish(struct relay *relay)
{
    list_each(outlet, &relay->outlets) {
        struct sink *sink = &relay->sinks.items[outlet->sink];
        while (read_outlet(relay, outlet))
            flush_sink(sink, true);
        pass_line(relay, outlet);
        flush_sink(sink, true);
    }
}

/* ---- Input ---- */

static void read_input(struct relay *relay)
{
    ssize_t count = read(relay->input, relay->window + relay->filled, INPUT_WINDOW - relay->filled);
    if (count > 0)
        relay->filled += (size_t)count;
    else if (count == 0 || (errno != EAGAIN && errno != EINTR))
        relay->input = -1;
}

static void feed(struct relay *relay, struct inlet *inlet)
{
    ssize_t count = write(inlet->descriptor, relay->window + inlet->fed, relay->filled - inlet->fed);
    if (count >= 0)
        inlet->fed += (size_t)count;
    else if (errno != EAGAIN)
        close_once(&inlet->descriptor);
}

/* Whether more input is wanted. The window starts again when every task has had all of it. */
static bool tidy_input(struct relay *relay)
{
    bool has_reader = false, has_laggard = false;
    list_each(inlet, &relay->inlets) {
        if (relay->input < 0 && inlet->fed == relay->filled)
            close_once(&inlet->descriptor);
        has_reader |= inlet->descriptor >= 0;
        has_laggard |= inlet->descriptor >= 0 && inlet->fed < relay->filled;
    }
    if (!has_laggard) {
        relay->filled = 0;
        list_each(inlet, &relay->inlets)
            inlet->fed = 0;
    }
    return has_reader && relay->filled < INPUT_WINDOW;
}

void relay_prepare(struct relay *relay, struct poll_set *set)
{
    bool wants_input = tidy_input(relay);
    list_add(set, (struct pollfd){wants_input ? relay->input : -1, POLLIN});
    list_each(inlet, &relay->inlets)
        list_add(set, (struct pollfd){inlet->fed < relay->filled ? inlet->descriptor : -1, POLLOUT});
    list_each(outlet, &relay->outlets)
        list_add(set, (struct pollfd){is_backed_up(relay, outlet) ? -1 : outlet->descriptor, POLLIN});
    list_each(sink, &relay->sinks)
        list_add(set, (struct pollfd){sink->pending.length > 0 ? sink->descriptor : -1, POLLOUT});
}

void relay_serve(struct relay *relay, const struct pollfd *events)
{
    if ((events++)->revents)
        read_input(relay);
    list_each(inlet, &relay->inlets) {
        if ((events++)->revents)
            feed(relay, inlet);
    }
    list_each(outlet, &relay->outlets) {
        if ((events++)->revents)
            read_outlet(relay, outlet);
    }
    list_each(sink, &relay->sinks)
        flush_sink(sink, false);
}
