/* A record as qacct -j shows it, and as an accounting file holds it. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "machine/programs.h"
#include "sge/names.h"
#include "sge/qacct/qacct.h"
#include "sge/qstat/figures.h"
#include "site/resources.h"

static PRINTF_LIKE(3) void field(FILE *out, const char *label, const char *format, ...)
{
    va_list args;
    va_start(args, format);
    fprintf(out, "%-13s%s\n", label, text_vformat(format, args));
    va_end(args);
}

static const char *padded(int64_t number)
{
    return text_format("%-20lld", (long long)number);
}

void sge_record_print(FILE *out, const struct sge_record *record)
{
    static const char *const labels[RU_FIGURE_COUNT] = {"ru_maxrss",   "ru_ixrss",   "ru_ismrss", "ru_idrss",
                                                        "ru_isrss",    "ru_minflt",  "ru_majflt", "ru_nswap",
                                                        "ru_inblock",  "ru_oublock", "ru_msgsnd", "ru_msgrcv",
                                                        "ru_nsignals", "ru_nvcsw",   "ru_nivcsw"};
    const struct sge_consumption *used = &record->used;
    long long failure = record->failure, status = record->exit_status;
    bool names_signal = status >= EXIT_SIGNAL_BASE || status < 0;

    fputs("==============================================================\n", out);
    field(out, "qname", "%-20s", record->queue);
    field(out, "hostname", "%-20s", record->host);
    field(out, "group", "%-20s", record->group);
    field(out, "owner", "%-20s", record->owner);
    field(out, "project", "%-20s", record->project);
    field(out, "department", "%-20s", record->department);
    field(out, "jobname", "%-20s", record->name);
    field(out, "jobnumber", "%s", padded(record->id));
    field(out, "taskid", "%s", record->task ? padded(record->task) : "undefined");
    field(out, "account", "%-20s", record->account);
    field(out, "priority", "%s", padded(record->nice));
    field(out, "qsub_time", "%s", sge_time_long(record->submit_time));
    field(out, "start_time", "%s", record->start_time ? sge_time_long(record->start_time) : "-/-");
    field(out, "end_time", "%s", record->end_time ? sge_time_long(record->end_time) : "-/-");
    field(out, "granted_pe", "%-20s", record->parallel_env);
    field(out, "slots", "%s", padded(record->slots));
    field(out, "failed", "%-3lld %s%s", failure, failure ? ": " : " ", sge_failure_text(failure));
    field(out, "exit_status", "%-20lld%s", status,
          names_signal ? text_format(" (%s)", strsignal((int)(status - EXIT_SIGNAL_BASE))) : "");
    field(out, "ru_wallclock", "%.0fs", used->wallclock);
    field(out, "ru_utime", "%.3fs", used->user);
    field(out, "ru_stime", "%.3fs", used->system);
    for (size_t i = 0; i < RU_MINFLT; i++) /* Grid Engine takes the kilobytes for bytes */
        field(out, labels[i], "%sB", resource_print_memory(record->rusage[i], 3));
    for (size_t i = RU_MINFLT; i < RU_FIGURE_COUNT; i++)
        field(out, labels[i], "%s", padded(resource_whole(record->rusage[i])));
    field(out, "cpu", "%.3fs", used->cpu);
    field(out, "mem", "%sBs", resource_print_memory(used->memory * SGE_GIGABYTE, 3));
    field(out, "io", "%sB", resource_print_memory(used->io * SGE_GIGABYTE, 3));
    field(out, "iow", "%.3fs", used->io_wait);
    field(out, "maxvmem", "%sB", resource_print_memory(record->max_vmem, 3));
    field(out, "arid", "%s", record->reservation ? padded(record->reservation) : "undefined");
    field(out, "ar_sub_time", "%s",
          record->reservation ? sge_time_long(record->reservation_time) : "undefined");
    field(out, "category", "%s", record->category);
}

/* Grid Engine's numbers have 32 bits. */
static uint32_t whole(const char *text)
{
    return (uint32_t)strtoll(text, NULL, 10);
}

bool sge_record_parse(const char *line, struct sge_record *record)
{
    enum { LEAST_FIELDS = 42, ALL_FIELDS = 46 }; /* older releases wrote fewer */
    struct strings fields = strings_split(line, ":\n");

    if (fields.count < LEAST_FIELDS)
        return false;
    while (fields.count < ALL_FIELDS)
        list_add(&fields, "");
    const char **next = fields.items;
    record->queue = *next++;
    record->host = *next++;
    record->group = *next++;
    record->owner = *next++;
    record->name = *next++;
    record->id = (int32_t)whole(*next++);
    record->account = *next++;
    record->nice = (int32_t)whole(*next++);
    record->submit_time = whole(*next++);
    record->start_time = whole(*next++);
    record->end_time = whole(*next++);
    record->failure = (int32_t)whole(*next++);
    record->exit_status = (int32_t)whole(*next++);
    record->used.wallclock = whole(*next++);
    record->used.user = strtod(*next++, NULL);
    record->used.system = strtod(*next++, NULL);
    for (size_t i = 0; i < RU_FIGURE_COUNT; i++)
        record->rusage[i] = whole(*next++);
    record->project = *next++;
    record->department = *next++;
    record->parallel_env = *next++;
    record->slots = (int32_t)whole(*next++);
    record->task = (int32_t)whole(*next++);
    record->used.cpu = strtod(*next++, NULL);
    record->used.memory = strtod(*next++, NULL);
    record->used.io = strtod(*next++, NULL);
    record->category = *next++;
    record->used.io_wait = strtod(*next++, NULL);
    record->is_slave_task = !text_equal(*next++, "NONE");
    record->max_vmem = strtod(*next++, NULL);
    record->reservation = (int32_t)whole(*next++);
    record->reservation_time = whole(*next++);
    return true;
}
