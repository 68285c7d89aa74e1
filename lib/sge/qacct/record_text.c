/* A record as qacct -j shows it, and as an accounting file holds it. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "machine/programs.h"
#include "sge/names.h"
#include "sge/qacct/qacct.h"
#include "sge/qstat/figures.h"
#include "site/resources.h"

/* ---- Showing ---- */

static void plain(FILE *out, const char *label, const char *value)
{
    fprintf(out, "%-13s%s\n", label, value);
}

static void padded(FILE *out, const char *label, const char *value)
{
    fprintf(out, "%-13s%-20s\n", label, value);
}

static void count(FILE *out, const char *label, int64_t value)
{
    fprintf(out, "%-13s%-20lld\n", label, (long long)value);
}

static void seconds(FILE *out, const char *label, double value)
{
    fprintf(out, "%-13s%.3fs\n", label, value);
}

static void bytes(FILE *out, const char *label, double value)
{
    fprintf(out, "%-13s%sB\n", label, resource_print_memory(value, 3));
}

static void instant(FILE *out, const char *label, int64_t time)
{
    plain(out, label, time ? sge_time_long(time) : "-/-");
}

static void count_if_any(FILE *out, const char *label, int64_t value)
{
    if (value)
        count(out, label, value);
    else
        plain(out, label, "undefined");
}

static void print_outcome(FILE *out, const struct sge_record *record)
{
    long long failure = record->failure, status = record->exit_status;
    bool names_signal = status >= EXIT_SIGNAL_BASE || status < 0;

    fprintf(out, "%-13s%-3lld %s%s\n", "failed", failure, failure ? ": " : " ", sge_failure_text(failure));
    fprintf(out, "%-13s%-20lld%s\n", "exit_status", status,
            names_signal ? text_format(" (%s)", strsignal((int)(status - EXIT_SIGNAL_BASE))) : "");
}

static void print_usage(FILE *out, const struct sge_record *record)
{
    static const char *const labels[RU_FIGURE_COUNT] = {"ru_maxrss",   "ru_ixrss",   "ru_ismrss", "ru_idrss",
                                                        "ru_isrss",    "ru_minflt",  "ru_majflt", "ru_nswap",
                                                        "ru_inblock",  "ru_oublock", "ru_msgsnd", "ru_msgrcv",
                                                        "ru_nsignals", "ru_nvcsw",   "ru_nivcsw"};
    const struct sge_consumption *used = &record->used;

    fprintf(out, "%-13s%.0fs\n", "ru_wallclock", used->wallclock);
    seconds(out, "ru_utime", used->user);
    seconds(out, "ru_stime", used->system);
    for (enum rusage_figure figure = 0; figure < RU_FIGURE_COUNT; figure++) {
        if (figure < RU_MINFLT) /* Grid Engine takes the kilobytes for bytes */
            bytes(out, labels[figure], record->rusage[figure]);
        else
            count(out, labels[figure], resource_whole(record->rusage[figure]));
    }
    seconds(out, "cpu", used->cpu);
    fprintf(out, "%-13s%sBs\n", "mem", resource_print_memory(used->memory * SGE_GIGABYTE, 3));
    bytes(out, "io", used->io * SGE_GIGABYTE);
    seconds(out, "iow", used->io_wait);
    bytes(out, "maxvmem", record->max_vmem);
}

void sge_record_print(FILE *out, const struct sge_record *record)
{
    fputs("==============================================================\n", out);
    padded(out, "qname", record->queue);
    padded(out, "hostname", record->host);
    padded(out, "group", record->group);
    padded(out, "owner", record->owner);
    padded(out, "project", record->project);
    padded(out, "department", record->department);
    padded(out, "jobname", record->name);
    count(out, "jobnumber", record->id);
    count_if_any(out, "taskid", record->task);
    padded(out, "account", record->account);
    count(out, "priority", record->nice);
    plain(out, "qsub_time", sge_time_long(record->submit_time));
    instant(out, "start_time", record->start_time);
    instant(out, "end_time", record->end_time);
    padded(out, "granted_pe", record->parallel_env);
    count(out, "slots", record->slots);
    print_outcome(out, record);
    print_usage(out, record);
    count_if_any(out, "arid", record->reservation);
    plain(out, "ar_sub_time", record->reservation ? sge_time_long(record->reservation_time) : "undefined");
    plain(out, "category", record->category);
}

/* ---- Reading ---- */

/* Older releases wrote no more than these. */
enum { LEAST_FIELDS = 42 };

struct cursor {
    struct strings fields;
    size_t next;
};

static const char *take_text(struct cursor *cursor)
{
    return cursor->next < cursor->fields.count ? cursor->fields.items[cursor->next++] : "";
}

/* Grid Engine's numbers have 32 bits. */
static int64_t take_unsigned(struct cursor *cursor)
{
    return (uint32_t)strtoll(take_text(cursor), NULL, 10);
}

static int64_t take_signed(struct cursor *cursor)
{
    return (int32_t)take_unsigned(cursor);
}

static double take_real(struct cursor *cursor)
{
    return strtod(take_text(cursor), NULL);
}

bool sge_record_parse(const char *line, struct sge_record *record)
{
    struct cursor cursor = {strings_split(line, ":\n")};

    if (cursor.fields.count < LEAST_FIELDS)
        return false;
    record->queue = take_text(&cursor);
    record->host = take_text(&cursor);
    record->group = take_text(&cursor);
    record->owner = take_text(&cursor);
    record->name = take_text(&cursor);
    record->id = take_signed(&cursor);
    record->account = take_text(&cursor);
    record->nice = take_signed(&cursor);
    record->submit_time = take_unsigned(&cursor);
    record->start_time = take_unsigned(&cursor);
    record->end_time = take_unsigned(&cursor);
    record->failure = take_signed(&cursor);
    record->exit_status = take_signed(&cursor);
    record->used.wallclock = (double)take_unsigned(&cursor);
    record->used.user = take_real(&cursor);
    record->used.system = take_real(&cursor);
    for (enum rusage_figure figure = 0; figure < RU_FIGURE_COUNT; figure++)
        record->rusage[figure] = (double)take_unsigned(&cursor);
    record->project = take_text(&cursor);
    record->department = take_text(&cursor);
    record->parallel_env = take_text(&cursor);
    record->slots = take_signed(&cursor);
    record->task = take_signed(&cursor);
    record->used.cpu = take_real(&cursor);
    record->used.memory = take_real(&cursor);
    record->used.io = take_real(&cursor);
    record->category = take_text(&cursor);
    record->used.io_wait = take_real(&cursor);
    record->is_slave_task = !text_equal(take_text(&cursor), "NONE");
    record->max_vmem = take_real(&cursor);
    record->reservation = take_signed(&cursor);
    record->reservation_time = take_unsigned(&cursor);
    return true;
}
