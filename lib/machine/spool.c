#include "machine/spool.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <limits.h>
#include <poll.h>
#include <stdio.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/fail.h"
#include "base/fifo.h"
#include "base/files.h"
#include "base/os.h"
#include "machine/contact.h"
#include "store/format1.h"

#define SCRIPT_PIPE "orders"
#define STEP_PIPE_PREFIX SCRIPT_PIPE "."
#define ALLOCATION_PREFIX "allocation-"
#define REPORT_FILE "report"
#define SCRATCH_LINK "scratch"
#define SPOOL_LINK ".spool"

enum { REPORT_LIMIT = 1 << 20, SCRATCH_ID_LENGTH = 13, UNTOUCHED_LENGTH = 1, TOUCHED_LENGTH = 2 };

_Static_assert(sizeof(struct order) <= _POSIX_PIPE_BUF, "an order must be written to a pipe in one piece");

static const struct member report_members[] = {
    NUMBER_MEMBER(struct report, outcome.exit_code),
    NUMBER_MEMBER(struct report, outcome.signal),
    NUMBER_MEMBER(struct report, outcome.launch_failure),
    TEXT_MEMBER(struct report, outcome.message),
    NUMBER_MEMBER(struct report, out_of_memory),
    NUMBER_MEMBER(struct report, shortage),
    TEXT_MEMBER(struct report, attempt),
    NUMBERS_MEMBER(struct report, failed_nodes),
    {0},
};

const char *spool_of(const char *home, const struct job *job)
{
    if (job->request.kind == JOB_ALLOCATION && !job->has_reached_epilog)
        return text_format("%s/%s/" ALLOCATION_PREFIX "%" PRId64, home, FOLDER_SPOOL,
                           job->request.het_leader ? job->request.het_leader : job->id);
    return text_format("%s/%s/%s", home, FOLDER_SPOOL, job->attempt);
}

bool spool_is_attempts(const char *spool)
{
    const char *name = path_base(spool);
    return is_uuid(name) || text_is_digits(text_or(text_after(name, ALLOCATION_PREFIX), ""));
}

struct strings spools_in(const char *home)
{
    const char *folder = path_join(home, FOLDER_SPOOL);
    struct strings names = folder_entries(folder), spools = {0};
    list_each(name, &names)
        if (spool_is_attempts(*name))
            list_add(&spools, path_join(folder, *name));
    return spools;
}

const char *spool_choose_scratch(const char *spool, const struct job *job)
{
    const char *const parents[] = {"/tmp", job->request.temporary_dir};
    for (size_t index = 0; index < COUNT_OF(parents); index++) {
        if (parents[index] && access(parents[index], W_OK | X_OK) == 0)
            return path_join(parents[index], text_format("mocksched-%.*s", SCRATCH_ID_LENGTH, job->attempt));
    }
    return path_join(spool, "tmp");
}

static bool is_scratch_of(const char *spool, const char *scratch)
{
    return files_are_same(path_join(scratch, SPOOL_LINK), spool);
}

/* Each links to the other, so that a copy of the spool cannot pass for the owner. Anyone may write to /tmp,
 * so a folder that is there already will not do without that link. A step may come before its job's shepherd.
 */
bool spool_make_scratch(const char *spool, const char *scratch)
{
    int folder = open(spool, O_RDONLY | O_CLOEXEC);
    flock(folder, LOCK_EX);
    bool is_made = is_scratch_of(spool, scratch) ||
                   (symlink(scratch, path_join(spool, SCRATCH_LINK)) == 0 && mkdir(scratch, 0700) == 0 &&
                    symlink(spool, path_join(scratch, SPOOL_LINK)) == 0);
    int cause = errno;
    close(folder);
    errno = cause;
    return is_made;
}

const char *spool_share_scratch(const char *spool, const struct job *job)
{
    const char *linked = link_target(path_join(spool, SCRATCH_LINK));
    const char *scratch = linked ? linked : spool_choose_scratch(spool, job);
    if (spool_make_scratch(spool, scratch))
        return scratch;
    if (!linked)
        complain("cannot make %s: %s", scratch, strerror(errno));
    return spool;
}

/* The link goes last, so that work cut short can be taken up again. */
void spool_remove_scratch(const char *scratch)
{
    struct strings names = folder_entries(scratch);
    list_each(name, &names)
        folder_remove(path_join(scratch, *name));
    unlink(path_join(scratch, SPOOL_LINK));
    folder_remove(scratch);
}

void spool_remove(const char *spool)
{
    const char *scratch = link_target(path_join(spool, SCRATCH_LINK));
    if (scratch && is_scratch_of(spool, scratch))
        spool_remove_scratch(scratch);
    else if (scratch)
        rmdir(scratch); /* its shepherd was killed before it could link back */
    folder_remove(spool);
}

const char *spool_pipe(const char *spool, int64_t step)
{
    return step < 0 ? path_join(spool, SCRIPT_PIPE)
                    : text_format("%s/" STEP_PIPE_PREFIX "%" PRId64, spool, step);
}

/* The folder of all spools may have been cleaned away; but a removed cluster must stay removed. */
static bool make_spool(const char *spool)
{
    if (mkdir(spool, 0700) == 0 || errno == EEXIST)
        return true;
    return errno == ENOENT && folder_has_cluster(path_folder(path_folder(spool))) && folder_make(spool, 0700);
}

int spool_listen(const char *spool, int64_t step)
{
    return make_spool(spool) ? fifo_listen(spool_pipe(spool, step)) : -1;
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
    return stat(spool, &status) == 0 ? milliseconds_in(status.st_mtim) : 0;
}

bool order_write(int connection, const struct order *order)
{
    return fifo_send(connection, order, sizeof *order);
}

bool order_send(const char *spool, int64_t step, const struct order *order)
{
    return fifo_post(spool_pipe(spool, step), order, sizeof *order);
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
    bool has_room = file_write_descriptor(descriptor, "", UNTOUCHED_LENGTH);
    if (!has_room)
        unlink(path);
    close(descriptor);
    return has_room;
}

/* Pipe, report and script, and perhaps the link to a scratch folder that is gone. */
static bool holds_only_its_own(const char *spool)
{
    const char *link = path_join(spool, SCRATCH_LINK);
    if (access(link, F_OK) < 0)
        unlink(link);
    struct strings names = folder_all_entries(spool);
    return names.count == 3 && strings_contain(&names, SCRIPT_PIPE) && strings_contain(&names, REPORT_FILE) &&
           !strings_contain(&names, SCRATCH_LINK);
}

/* The report is emptied under the old name, and rename() replaces no folder that has one. */
bool spool_reuse(const char *finished, const char *spool)
{
    return holds_only_its_own(finished) && !fifo_has_listener(path_join(finished, SCRIPT_PIPE)) &&
           truncate(path_join(finished, REPORT_FILE), UNTOUCHED_LENGTH) == 0 &&
           utimensat(AT_FDCWD, finished, NULL, 0) == 0 && rename(finished, spool) == 0;
}

bool report_touch(const char *spool)
{
    return truncate(path_join(spool, REPORT_FILE), TOUCHED_LENGTH) == 0;
}

/* The file holds the usage as it lies in memory, the rest as a record, and a NUL that shows it is whole. */
void report_finish(const char *spool, const struct report *report)
{
    const char *path = path_join(spool, REPORT_FILE);
    int descriptor = open(path, O_WRONLY | O_CLOEXEC);
    if (descriptor < 0 && folder_has_cluster(path_folder(path_folder(spool))) && make_spool(spool))
        descriptor = open(path, O_WRONLY | O_CREAT | O_CLOEXEC, 0600);
    if (descriptor < 0)
        return;
    struct buf content = {0};
    buf_add_bytes(&content, &report->outcome.usage, sizeof report->outcome.usage);
    buf_add(&content, record_pack(report_members, report));
    file_write_descriptor(descriptor, content.bytes, content.length + 1);
    close(descriptor);
}

bool report_read(const char *spool, struct report *report)
{
    struct buf content = {0};
    *report = (struct report){0};
    if (!file_read(path_join(spool, REPORT_FILE), REPORT_LIMIT, &content))
        return errno != ENOENT;
    report->is_untouched = content.length < TOUCHED_LENGTH;
    if (content.length <= sizeof(struct usage) || content.bytes[content.length - 1] != '\0')
        return true;
    format1_unpack(report_members, report, content.bytes + sizeof(struct usage));
    memcpy(&report->outcome.usage, content.bytes, sizeof(struct usage));
    /* A power cut can leave a file of the right length, full of zeros or of what a reused spool held before.
     */
    report->complete =
        (report->outcome.usage.max_rss_kb > 0 || content.bytes[sizeof(struct usage)] != '\0') &&
        (!report->attempt || text_equal(report->attempt, path_base(spool)));
    return true;
}
