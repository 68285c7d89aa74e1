/* sacct: lists jobs and steps from accounting. */
#include <stdlib.h>

#include "base/fail.h"
#include "base/pool.h"
#include "slurm/dialect.h"
#include "slurm/json/documents.h"
#include "slurm/sacct/options.h"
#include "slurm/times.h"

extern const struct command cmd_sacct;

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

static void print_words(const struct strings *words, size_t per_line, int width)
{
    for (size_t i = 0; i < words->count; i++)
        printf("%-*s%c", width, words->items[i], (i + 1) % per_line && i + 1 < words->count ? ' ' : '\n');
}

static void print_info(enum info_request info)
{
    enum { STATES_PER_LINE = 4, STATE_WIDTH = 19, REASONS_PER_LINE = 2, REASON_WIDTH = 39 };
    struct strings words = {0};

    if (info == INFO_NAMES) {
        columns_print_names(stdout, sacct_columns);
    } else if (info == INFO_REASONS) {
        words = sacct_reason_names();
        print_words(&words, REASONS_PER_LINE, REASON_WIDTH);
    } else if (!query_print_info(stdout, &cmd_sacct, info)) {
        for (enum slurm_state state = 0; state < STATE_COMPLETING; state++)
            list_add(&words, slurm_state_name(state));
        print_words(&words, STATES_PER_LINE, STATE_WIDTH);
    }
}

static bool check_arguments(const struct sacct_options *options, const struct strings *operands)
{
    if (options->long_form && options->table.formats.count)
        query_fatal(
            "Options -o(--format) and -l(--long) are mutually exclusive. Please remove one and retry.");
    if ((options->scripts || options->environments) && options->selection.jobs.count == 0)
        query_fatal("When requesting %s you must also request specific jobs with the '-j' option.",
                    options->environments ? "job environment" : "job scripts");
    if (options->scripts && options->environments)
        query_fatal("Options --batch-script and --env-vars are mutually exclusive");
    if (options->completion_log) {
        fputs("Slurm job completion is disabled\n", stderr);
        return false;
    }
    if (operands->count)
        complain("Unknown arguments:");
    list_each(operand, operands)
        complain(" %s", *operand);
    return operands->count == 0;
}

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
    fprintf(stderr, "sacct: Jobs %s in the time window from %s to %s\n",
            states.count ? strings_join(&states, ",") : "Eligible",
            selection->from ? slurm_time_banner(selection->from) : "Epoch 0",
            slurm_time_banner(selection->until + (selection->until == now)));
}

/* Only a job's owner and its account's coordinators may read these. */
static void print_payload(struct session *session, const struct sacct_options *options, const struct job *job)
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
        printf("%s for %s\n%s\n", options->scripts ? "Batch Script" : "Environment used",
               record_job_label(job), buf_text(&rule));
    if (options->scripts && payload.script && record_site_stores(site, "job_script"))
        fputs(payload.script, stdout);
    else if (options->environments && payload.environment.count && record_site_stores(site, "job_env"))
        puts(strings_join(&payload.environment, "\n"));
    else
        puts("NONE");
}

static void print_job(const struct sacct_options *options, const struct job *job)
{
    struct steps steps = record_steps(&options->table.view, job);
    struct record record = {&options->table.view, job, &steps, NULL};

    if (options->table.view.omits_steps || record_is_selected(&options->selection, &record))
        columns_print_row(stdout, &options->table.columns, &record);
    for (size_t i = 0; i < steps.count && !options->table.view.omits_steps; i++) {
        record.step = &steps.items[i];
        if (record_is_selected(&options->selection, &record))
            columns_print_row(stdout, &options->table.columns, &record);
    }
}

static void print_jobs(struct session *session, const struct sacct_options *options, const struct jobs *jobs)
{
    bool payloads = options->scripts || options->environments;

    if (!payloads && !options->table.query.no_header)
        columns_print_header(stdout, &options->table.columns);
    list_each(job, jobs) {
        struct pool *pool = pool_enter();
        if (payloads)
            print_payload(session, options, *job);
        else
            print_job(options, *job);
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

static int sacct_run(const struct strings *words)
{
    struct sacct_options options = {0};
    struct record_view *view = &options.table.view;
    struct strings operands = {0};

    if (!query_parse(&cmd_sacct, words, false, &options.table.query, &operands))
        return 1;
    if (options.table.query.info) {
        print_info(options.table.query.info);
        return 0;
    }
    if (!check_arguments(&options, &operands))
        return 1;
    struct session *session = query_open(&cmd_sacct, &options.table.query);
    if (!record_selection_resolve(&options.selection, session) || !choose_columns(&options))
        return 1;
    view->engine = session->engine;
    view->now = session_accounting_time(session);
    view->from = options.truncates ? options.selection.from : 0;
    view->until = options.truncates ? options.selection.until : 0;
    if (options.table.query.verbosity)
        describe_window(&options.selection, session->engine->now);
    if (database_objection(&options.selection)) {
        print_jobs(session, &options, &(struct jobs){0});
        die("%s", database_objection(&options.selection));
    }
    struct jobs jobs = record_select_jobs(session, &options.selection, view->now);
    if (options.table.query.json)
        slurm_json_print_records(query_document(stdout, session, &options.table.query), view, &jobs,
                                 !options.table.view.omits_steps);
    else
        print_jobs(session, &options, &jobs);
    return 0;
}

const struct command cmd_sacct = {
    .name = "sacct",
    .synopsis = "[OPTION...]",
    .summary = "list present and past jobs and their steps",
    .notes =
        "Without --jobs, it lists your own jobs that were eligible or running since midnight. A field may be "
        "named by its first letters, in either case. A simulated job uses no CPU time or memory.",
    .dialect = &dialect_slurm,
    .service = SERVICE_ACCOUNTING,
    .options = sacct_option_table,
    .run = sacct_run,
};
