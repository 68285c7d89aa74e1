#include "base/fail.h"
#include "cluster/session.h"
#include "sge/names.h"
#include "sge/qstat/figures.h"
#include "sge/submit/launch.h"
#include "site/resources.h"

extern const struct command cmd_qmemview;

static const struct option_row qmemview_options[] = {
    {.letter = 'j',
     .value = "ID",
     .set = option_set_text,
     .help = "this job or task in place of all your running jobs"},
    {0},
};

static int qmemview_run(const struct strings *words)
{
    struct strings operands = {0};
    struct jobs running = {0};
    const char *label = NULL;
    int64_t id = 0, task = NO_TASK;

    if (!options_parse(qmemview_options, words, OPTIONS_ANYWHERE, (void *)&label, &operands))
        return 1;
    if (operands.count)
        die("unexpected argument '%s': name a job with -j", operands.items[0]);
    if (label && !sge_parse_job_label(label, &id, &task))
        die("'%s' is not a job id", label);
    struct session *session = session_open(&cmd_qmemview);
    session_read(session);
    list_each(job, engine_allocated(session->engine))
        if (label ? job_family(*job) == id && (task == NO_TASK || task == (*job)->task)
                  : text_equal((*job)->request.user, session->user))
            list_add(&running, *job);
    if (label && !running.count)
        die("job %s is not running; qacct -j shows what a job that has ended used", label);
    printf("%-12s %-10s %-12s %5s %10s %10s %6s\n", "job-ID", "name", "user", "slots", "reserved", "used",
           "used%");
    list_each(item, &running) {
        const struct job *job = *item;
        double reserved = sge_reserved_memory(session->engine->site, job), used = sge_usage_of(job).vmem;
        printf("%-12s %-10.10s %-12.12s %5lld %10s %10s %6s\n", sge_job_label(job), job->request.name,
               job->request.user, (long long)job->allocation.tres.cpus,
               resource_print(RESOURCE_MEMORY, reserved),
               job_is_simulated(job) ? "N/A" : resource_print(RESOURCE_MEMORY, used),
               job_is_simulated(job) || reserved <= 0 ? "N/A" : text_format("%.1f%%", 100 * used / reserved));
    }
    return 0;
}

const struct command cmd_qmemview = {
    .name = "qmemview",
    .synopsis = "[-j ID]",
    .summary = "show the memory that running jobs use against what they reserved",
    .notes = "Reserved memory is h_vmem times the job's slots. A simulated job has no processes to measure.",
    .service = SERVICE_CONTROLLER,
    .options = qmemview_options,
    .run = qmemview_run,
};
