/* sacct: lists jobs and steps from accounting. */
#include <stdlib.h>

#include "base/fail.h"
#include "slurm/json/documents.h"
#include "slurm/sacct/sacct.h"
#include "slurm/text/times.h"

static const char usual_fields[] = "JobID,JobName,Partition,Account,AllocCPUS,State,ExitCode";
static const char brief_fields[] = "JobID,State,ExitCode";
static const char long_fields[] =
    "JobID,JobIDRaw,JobName,Partition,MaxVMSize,MaxVMSizeNode,MaxVMSizeTask,AveVMSize,MaxRSS,MaxRSSNode,"
    "MaxRSSTask,AveRSS,MaxPages,MaxPagesNode,MaxPagesTask,AvePages,MinCPU,MinCPUNode,MinCPUTask,AveCPU,"
    "NTasks,"
    "AllocCPUS,Elapsed,State,ExitCode,AveCPUFreq,ReqCPUFreqMin,ReqCPUFreqMax,ReqCPUFreqGov,ReqMem,"
    "ConsumedEnergy,MaxDiskRead,MaxDiskReadNode,MaxDiskReadTask,AveDiskRead,MaxDiskWrite,MaxDiskWriteNode,"
    "MaxDiskWriteTask,AveDiskWrite,ReqTRES,AllocTRES,TRESUsageInAve,TRESUsageInMax,TRESUsageInMaxNode,"
    "TRESUsageInMaxTask,TRESUsageInMin,TRESUsageInMinNode,TRESUsageInMinTask,TRESUsageInTot,TRESUsageOutMax,"
    "TRESUsageOutMaxNode,TRESUsageOutMaxTask,TRESUsageOutAve,TRESUsageOutTot";

static bool choose_columns(struct sacct_options *options)
{
    struct strings lists = options->table.formats;

    if (options->brief || options->long_form)
        list_add(&lists, options->long_form ? long_fields : brief_fields);
    if (lists.count == 0)
        list_add(&lists, text_or(getenv("SACCT_FORMAT"), usual_fields));
    return table_choose_columns(&options->table.columns, sacct_columns, strings_join(&lists, ","));
}

static void describe_window(const struct record_selection *selection, int64_t now)
{
    struct strings states = {0};

    for (enum slurm_state state = 0; state < STATE_COUNT; state++)
        if (selection->states[state])
            list_add(&states, slurm_state_name(state));
    fprintf(diagnostics(), "sacct: Jobs %s in the time window from %s to %s\n",
            states.count ? strings_join(&states, ",") : "Eligible",
            selection->from ? slurm_time_banner(selection->from) : "Epoch 0",
            slurm_time_banner(selection->until + (selection->until == now)));
}

/* Only a job's owner and its account's coordinators may read these. */
static void print_payload(FILE *out, struct session *session, const struct sacct_options *options,
                          const struct job *job)
{
    enum { RULE_WIDTH = 80 };
    const struct site *site = session->engine->site;
    struct payload payload = store_load_payload(session->store, job_family(job));
    struct buf rule = {0};

    if (!text_equal(job->request.user, session->user) &&
        !site_is_coordinator(site, session->user, job->request.account))
        return;
    buf_repeat(&rule, '-', RULE_WIDTH);
    if (!options->table.query.no_header)
        fprintf(out,
                options->scripts ? "Batch Script for %s\n%s\n"
                                 : "Environment used for %s (must be batch to display)\n%s\n",
                record_job_label(job), buf_text(&rule));
    if (options->scripts && payload.script && record_site_stores(site, "job_script"))
        fputs(payload.script, out);
    else if (options->environments && payload.environment.count && record_site_stores(site, "job_env"))
        fprintf(out, "%s\n", strings_join(&payload.environment, "\n"));
    else
        fputs("NONE\n", out);
}

static void print_job(FILE *out, const struct sacct_options *options, const struct job *job)
{
    struct steps steps = record_steps(&options->table.view, job);
    struct record record = {&options->table.view, job, &steps, NULL};

    if (options->table.view.omits_steps || record_is_selected(&options->selection, &record))
        columns_print_row(out, &options->table.columns, &record);
    for (size_t i = 0; i < steps.count && !options->table.view.omits_steps; i++) {
        record.step = &steps.items[i];
        if (record_is_selected(&options->selection, &record))
            columns_print_row(out, &options->table.columns, &record);
    }
}

static void print_jobs(FILE *out, struct session *session, const struct sacct_options *options,
                       const struct jobs *jobs)
{
    bool payloads = options->scripts || options->environments;

    if (!payloads && !options->table.query.no_header)
        columns_print_header(out, &options->table.columns);
    list_each(job, jobs) {
        struct pool *pool = pool_enter();
        if (payloads)
            print_payload(out, session, options, *job);
        else
            print_job(out, options, *job);
        pool_leave(pool);
    }
}

/* For the filters that only the database looks at, after the header is out. NULL if it has none. */
static const char *database_objection(const struct record_selection *selection)
{
    list_each(id, &selection->associations)
        if (!text_is_digits(*id))
            return "Failed to unpack DBD_GET_JOBS_COND message";
    return selection->has_bad_nodes ? "Invalid argument" : NULL;
}

bool sacct_print(FILE *out, struct session *session, struct sacct_options *options)
{
    struct record_view *view = &options->table.view;

    if (!record_selection_resolve(&options->selection, session) || !choose_columns(options))
        return false;
    view->engine = session->engine;
    view->now = session_accounting_time(session);
    view->from = options->truncates ? options->selection.from : 0;
    view->until = options->truncates ? options->selection.until : 0;
    if (options->table.query.verbosity)
        describe_window(&options->selection, session->engine->now);
    if (database_objection(&options->selection)) {
        print_jobs(out, session, options, &(struct jobs){0});
        return complain("%s", database_objection(&options->selection));
    }
    struct jobs jobs = record_select_jobs(session, &options->selection, view->now);
    if (options->table.query.json)
        slurm_json_print_records(query_document(out, session, &options->table.query), view, &jobs,
                                 !options->table.view.omits_steps);
    else
        print_jobs(out, session, options, &jobs);
    return true;
}
