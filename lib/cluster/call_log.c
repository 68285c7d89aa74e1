/* An entry is a NUL, its length, a blank and a record in JSON, so that one cut short by a full disk is
 * skipped. */
#include "cluster/call_log.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/fail.h"
#include "base/files.h"
#include "base/units.h"
#include "machine/contact.h"
#include "store/format1.h"

/* A full file replaces the old one, so the log holds at most twice LARGEST_FILE. */
enum { LARGEST_FILE = 4 << 20, LARGEST_ARGV = 128 << 10, PRIVATE_FILE = 0600 };

static const struct member call_members[] = {
    NUMBER_MEMBER(struct logged_call, ticket),
    TEXTS_MEMBER(struct logged_call, argv),
    NUMBER_MEMBER(struct logged_call, time),
    NUMBER_MEMBER(struct logged_call, real_time),
    TEXT_MEMBER(struct logged_call, user),
    TEXTS_MEMBER(struct logged_call, faults),
    NUMBER_MEMBER(struct logged_call, has_ended),
    NUMBER_MEMBER(struct logged_call, exit_code),
    {0},
};

static struct strings bounded(const struct strings *argv)
{
    struct strings kept = {0};
    size_t room = LARGEST_ARGV;
    list_each(word, argv) {
        size_t length = strlen(*word);
        if (length >= room) {
            list_add(&kept, text_format("%s...", text_slice(*word, room)));
            break;
        }
        room -= length + 1;
        list_add(&kept, *word);
    }
    return kept;
}

void call_log_add(const char *home, const struct logged_call *entry)
{
    struct logged_call short_entry = *entry;
    struct buf line = {0};
    const char *path = path_join(home, CALL_LOG);
    int file = open(path, O_WRONLY | O_APPEND | O_CLOEXEC | O_NOFOLLOW);
    if (file < 0 && folder_has_cluster(home))
        file = open(path, O_WRONLY | O_APPEND | O_CREAT | O_CLOEXEC | O_NOFOLLOW, PRIVATE_FILE);
    if (file < 0)
        return;

    short_entry.argv = bounded(&entry->argv);
    const char *packed = record_pack(call_members, &short_entry);
    buf_format(&line, "%c%zu %s", '\0', strlen(packed), packed);
    /* Only the writer that crosses the bound turns the file over. */
    off_t end = write(file, line.bytes, line.length) > 0 ? lseek(file, 0, SEEK_CUR) : 0;
    if (end / LARGEST_FILE > (end - (off_t)line.length) / LARGEST_FILE)
        rename(path, path_join(home, OLD_CALL_LOG));
    close(file);
}

static void note_end(struct logged_calls *calls, const struct logged_call *end)
{
    for (size_t i = calls->count; i-- > 0;) {
        if (calls->items[i].ticket == end->ticket) {
            calls->items[i].has_ended = true;
            if (end->faults.count)
                calls->items[i].faults = end->faults;
            calls->items[i].exit_code = end->exit_code;
            return;
        }
    }
}

static void read_file(const char *path, struct logged_calls *calls)
{
    struct buf content = {0};
    if (!file_read(path, SIZE_MAX, &content) && errno != ENOENT)
        die_errno("cannot read %s", path);
    for (size_t at = 0; at < content.length; at += strlen(content.bytes + at) + 1) {
        char *packed;
        struct logged_call entry = {0};
        size_t length = strtoul(content.bytes + at, &packed, 10);
        if (*packed++ != ' ' || strlen(packed) != length)
            continue;
        format1_unpack(call_members, &entry, packed);
        if (entry.has_ended)
            note_end(calls, &entry);
        else
            list_add(calls, entry);
    }
}

/* The clock runs steadily from its last jump, and from the call before. */
static int64_t likely_time(const struct cluster *cluster, const struct logged_call *call,
                           const struct logged_call *before)
{
    const struct cluster_clock *clock = &cluster->clock;
    if (call->real_time >= clock->real_origin)
        return (clock->origin + (int64_t)((double)(call->real_time - clock->real_origin) * clock->speed)) /
               MILLISECONDS;
    if (!before)
        return cluster->created;
    return before->time +
           (int64_t)((double)(call->real_time - before->real_time) * clock->speed) / MILLISECONDS;
}

struct logged_calls call_log_read(const char *home, const struct cluster *cluster)
{
    struct logged_calls calls = {0};
    read_file(path_join(home, OLD_CALL_LOG), &calls);
    read_file(path_join(home, CALL_LOG), &calls);
    list_each(call, &calls)
        if (call->time == TIME_NOT_KNOWN)
            call->time = likely_time(cluster, call, call == calls.items ? NULL : call - 1);
    return calls;
}

void call_log_clear(const char *home)
{
    const char *paths[] = {path_join(home, OLD_CALL_LOG), path_join(home, CALL_LOG)};
    for (size_t i = 0; i < COUNT_OF(paths); i++)
        if (unlink(paths[i]) < 0 && errno != ENOENT)
            die_errno("cannot remove %s", paths[i]);
}

const char *call_log_pack(const struct logged_call *call)
{
    return record_pack(call_members, call);
}

bool call_log_unpack(const char *packed, struct logged_call *call)
{
    return member_try_unpack(&(struct member){.kind = MEMBER_RECORD, .members = call_members}, call,
                             packed) &&
           call->argv.count > 0 && call->user;
}

void call_log_restore(const char *home, const struct logged_calls *calls)
{
    list_each(call, calls) {
        struct pool *pool = pool_enter();
        struct logged_call start = *call;
        start.has_ended = false;
        call_log_add(home, &start);
        if (call->has_ended)
            call_log_add(
                home, &(struct logged_call){call->ticket, .has_ended = true, .exit_code = call->exit_code});
        pool_leave(pool);
    }
}
