#include "runner/spool.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <limits.h>
#include <poll.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/files.h"
#include "base/os.h"
#include "base/record.h"
#include "runner/fifo.h"
#include "runner/folder.h"

#define STEP_PIPE_PREFIX "orders."
#define REPORT_FILE "report"

enum { REPORT_LIMIT = 1 << 20, SCRATCH_ID_LENGTH = 13 };

_Static_assert(sizeof(struct order) <= _POSIX_PIPE_BUF, "an order must be written to a pipe in one piece");

static const struct member report_members[] = {
    NUMBER_MEMBER(struct report, outcome.exit_code),      NUMBER_MEMBER(struct report, outcome.signal),
    NUMBER_MEMBER(struct report, outcome.launch_failure), TEXT_MEMBER(struct report, outcome.message),
    NUMBER_MEMBER(struct report, out_of_memory),          {0},
};

const char *spool_of(const char *home, const struct job *job)
{
    if (job->request.kind == JOB_ALLOCATION)
        return text_format("%s/%s/allocation-%" PRId64, home, FOLDER_SPOOL,
                           job->request.het_leader ? job->request.het_leader : job->id);
    return text_format("%s/%s/%s", home, FOLDER_SPOOL, job->attempt);
}

const char *spool_scratch(const char *spool)
{
    return text_format("/tmp/mocksched-%.*s", SCRATCH_ID_LENGTH, path_base(spool));
}

void spool_remove(const char *spool)
{
    const char *scratch = spool_scratch(spool);
    struct stat status;
    bool is_attempt = strlen(path_base(spool)) == ATTEMPT_ID_SIZE - 1;
    if (is_attempt && lstat(scratch, &status) == 0 && status.st_uid == geteuid())
        folder_remove(scratch);
    folder_remove(spool);
}

const char *spool_pipe(const char *spool, int64_t step)
{
    return step < 0 ? path_join(spool, "orders")
                    : text_format("%s/" STEP_PIPE_PREFIX "%" PRId64, spool, step);
}

int spool_listen(const char *spool, int64_t step)
{
    if (mkdir(spool, 0700) < 0 && errno != EEXIST)
        return -1;
    return fifo_listen(spool_pipe(spool, step));
}

struct numbers spool_steps(const char *spool)
{
    struct numbers steps = {0};
    struct strings names = folder_entries(spool);
    list_each(name, &names) {
        const char *digits = text_after(*name, STEP_PIPE_PREFIX);
        int64_t step;
        if (digits && text_to_number(digits, &step))
            list_add(&steps, step);
    }
    return steps;
}

int64_t spool_changed_at(const char *spool)
{
    struct stat status;
    if (stat(spool, &status) < 0)
        return 0;
    return (int64_t)status.st_mtim.tv_sec * MILLISECONDS + status.st_mtim.tv_nsec / 1000000;
}

struct order order_to_stop(const struct stop_plan *plan)
{
    struct order order = {.kind = ORDER_STOP, .signal = plan->first_signal, .grace = plan->grace};
    snprintf(order.message, sizeof order.message, "%s", text_or(plan->message, ""));
    return order;
}

bool order_send(const char *spool, int64_t step, const struct order *order)
{
    int descriptor = fifo_connect(spool_pipe(spool, step));
    if (descriptor < 0)
        return false;
    bool sent = fifo_send(descriptor, order, sizeof *order);
    close(descriptor);
    return sent;
}

bool order_receive(int descriptor, struct order *order)
{
    return read(descriptor, order, sizeof *order) == sizeof *order;
}

bool spool_stop_steps(const char *spool, int64_t grace)
{
    struct order order = {.kind = ORDER_STOP, .signal = SIGTERM, .grace = grace};
    struct numbers steps = spool_steps(spool);
    bool reached = false;
    list_each(step, &steps)
        reached |= order_send(spool, *step, &order);
    return reached;
}

bool spool_await_steps(const char *spool, int interrupt, int64_t deadline)
{
    struct numbers steps = spool_steps(spool);
    list_each(step, &steps) {
        struct pollfd events[] = {{fifo_connect(spool_pipe(spool, *step))}, {interrupt, POLLIN}};
        if (events[0].fd < 0)
            continue;
        poll(events, COUNT_OF(events), os_time_until(deadline));
        close(events[0].fd);
        if (!events[0].revents)
            return false;
    }
    return true;
}

bool report_begin(const char *spool)
{
    const char *path = path_join(spool, REPORT_FILE);
    int descriptor = open(path, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0600);
    if (descriptor < 0)
        return false;
    bool has_room = file_write_descriptor(descriptor, "", 1);
    if (!has_room)
        unlink(path);
    close(descriptor);
    return has_room;
}

/* The file holds the usage as it lies in memory, the rest as a record, and a NUL that shows it is whole. */
void report_finish(const char *spool, const struct report *report)
{
    int descriptor = open(path_join(spool, REPORT_FILE), O_WRONLY | O_CLOEXEC);
    if (descriptor < 0)
        return;
    struct buf content = {0};
    buf_add_bytes(&content, &report->outcome.usage, sizeof report->outcome.usage);
    buf_add(&content, text_or(record_pack(report_members, report), ""));
    file_write_descriptor(descriptor, content.bytes, content.length + 1);
    close(descriptor);
}

bool report_read(const char *spool, struct report *report)
{
    struct buf content = {0};
    *report = (struct report){0};
    if (!file_read(path_join(spool, REPORT_FILE), REPORT_LIMIT, &content))
        return errno != ENOENT;
    if (content.length <= sizeof(struct usage) || content.bytes[content.length - 1] != '\0')
        return true;
    record_unpack(report_members, report, content.bytes + sizeof(struct usage));
    memcpy(&report->outcome.usage, content.bytes, sizeof(struct usage));
    report->complete = true;
    return true;
}
