/* sstat: what running steps have used so far. */
#include "base/fail.h"
#include "machine/processes.h"
#include "slurm/dialect.h"
#include "slurm/sacct/options.h"

extern const struct command cmd_sstat;

struct sstat_options {
    struct table_options table;
    struct job_refs jobs;
    bool all_steps, process_ids;
};

#define AT(member) .offset = offsetof(struct sstat_options, member)

static const struct option_row sstat_option_table[] = {
    {"autocomplete", 0, "WORD", .support = OPTION_REFUSED,
     .help = "complete an option, for Slurm's shell scripts"},
    {"allsteps", 'a', .set = option_set_flag, AT(all_steps),
     .help = "every running step of a job, not only its first numbered one"},
    {"helpformat", 'e', .set = query_set_info, .tag = INFO_NAMES, .help = "list the fields for --format"},
    {"help", 'h', .set = query_set_info, .tag = INFO_HELP, .help = "print this help"},
    {"jobs", 'j', "LIST", .set = table_add_jobs, AT(jobs),
     .help = "the jobs or steps; the list may also be an operand"},
    {"noheader", 'n', .set = option_set_flag, AT(table.query.no_header), .help = "leave out the header"},
    {"fields", 0, "FIELDS", .set = option_add_text, AT(table.formats), .help = "the same as --format"},
    {"format", 'o', "FIELDS", .set = option_add_text, AT(table.formats),
     .help = "the columns, as in JobID,MaxRSS%12"},
    {"noconvert", .set = option_set_flag, AT(table.view.sizes.unconverted), .help = "keep sizes in bytes"},
    {"pidformat", 'i', .set = option_set_flag, AT(process_ids), .help = "list each step's processes"},
    {"parsable", 'p', .set = table_set_style, .tag = COLUMNS_TERMINATED, .help = "end each field with |"},
    {"parsable2", 'P', .set = table_set_style, .tag = COLUMNS_SEPARATED, .help = "put | between fields"},
    {"usage", .set = query_set_info, .tag = INFO_USAGE, .help = "print the synopsis"},
    {"verbose", 'v', .support = OPTION_NO_EFFECT, .help = "say more"},
    {"version", 'V', .set = query_set_info, .tag = INFO_VERSION, .help = "print Slurm's version"},
    {0},
};

static const char usual_fields[] =
    "JobID,MaxVMSize,MaxVMSizeNode,MaxVMSizeTask,AveVMSize,MaxRSS,MaxRSSNode,MaxRSSTask,AveRSS,MaxPages,"
    "MaxPagesNode,MaxPagesTask,AvePages,MinCPU,MinCPUNode,MinCPUTask,AveCPU,NTasks,AveCPUFreq,ReqCPUFreqMin,"
    "ReqCPUFreqMax,ReqCPUFreqGov,ConsumedEnergy,MaxDiskRead,MaxDiskReadNode,MaxDiskReadTask,AveDiskRead,"
    "MaxDiskWrite,MaxDiskWriteNode,MaxDiskWriteTask,AveDiskWrite,TRESUsageInAve,TRESUsageInMax,"
    "TRESUsageInMaxNode,TRESUsageInMaxTask,TRESUsageInMin,TRESUsageInMinNode,TRESUsageInMinTask,"
    "TRESUsageInTot,"
    "TRESUsageOutAve,TRESUsageOutMax,TRESUsageOutMaxNode,TRESUsageOutMaxTask,TRESUsageOutMin,"
    "TRESUsageOutMinNode,TRESUsageOutMinTask,TRESUsageOutTot";

static void print_step(const struct session *session, const struct table_options *table,
                       const struct job *job, struct step *step)
{
    struct usage *usage = &step->outcome.usage;

    if (!text_equal(job->request.user, session->user) &&
        !site_is_scheduler_user(session->engine->site, session->user)) {
        list_each(share, &step->allocation.shares)
            complain("slurm_job_step_stat: there was an error with the request to %s rc = Invalid user id",
                     session->engine->site->nodes.items[share->node].name);
        complain("problem getting step_layout for StepId=%lld.%s: Invalid user id", (long long)job->id,
                 step_id_text(step->number));
        return;
    }
    *usage = job_live_usage(job, step->number == STEP_BATCH ? SCRIPT_STEP : step->number);
    usage->max_rss_kb /= larger_of(step->tasks, 1);
    usage->max_vmem_kb /= larger_of(step->tasks, 1);
    columns_print_row(stdout, &table->columns, &(struct record){&table->view, job, &(struct steps){0}, step});
}

static void print_job(struct session *session, const struct sstat_options *options, const struct job_ref *ref,
                      const struct job *job)
{
    struct steps steps = slurm_job_steps(session->engine, job);
    bool any_running = false, any_printed = false;

    list_each(step, &steps) {
        bool wanted = ref->step == NO_STEP ? options->all_steps || (step->number >= 0 && !any_printed)
                                           : ref->step == step->number;
        any_running |= slurm_step_is_active(step);
        if (wanted && slurm_step_is_active(step)) {
            print_step(session, &options->table, job, step);
            any_printed = true;
        }
    }
    if (ref->step != NO_STEP && !any_printed)
        complain("StepId=%lld.%s not found running.", (long long)ref->id, step_id_text(ref->step));
    else if (!any_running)
        complain("No steps running for job %lld", (long long)ref->id);
}

static int sstat_run(const struct strings *words)
{
    struct sstat_options options = {0};
    struct table_options *table = &options.table;
    struct strings operands = {0};

    if (!query_parse(&cmd_sstat, words, false, &table->query, &operands))
        return 1;
    if (table->query.info) {
        if (!query_print_info(stdout, &cmd_sstat, table->query.info))
            columns_print_names(stdout, sstat_columns);
        return 0;
    }
    if (operands.count)
        record_read_job_ids(operands.items[0], &options.jobs);
    if (options.process_ids || table->formats.count == 0)
        list_add(&table->formats, options.process_ids ? "JobID,Nodelist,Pids" : usual_fields);
    if (!table_choose_columns(&table->columns, sstat_columns, strings_join(&table->formats, ",")))
        return 1;
    if (options.jobs.count == 0)
        die("You didn't give me any jobs to stat.");
    struct session *session = query_open(&cmd_sstat, &table->query);
    table->view.engine = session->engine;
    table->view.now = session->engine->now;
    if (!table->query.no_header)
        columns_print_header(stdout, &table->columns);
    list_each(ref, &options.jobs) {
        int64_t id = ref->id + (ref->het_offset == NO_HET_OFFSET ? 0 : ref->het_offset);
        const struct job *job =
            store_find_job(session->store, id, ref->tasks.count ? ranges_first(&ref->tasks) : NO_TASK);
        if (job && engine_remembers(session->engine, job))
            print_job(session, &options, ref, job);
        else
            complain("couldn't get steps for job %lld", (long long)ref->id);
    }
    return 0;
}

const struct command cmd_sstat = {
    .name = "sstat",
    .synopsis = "[OPTION...] -j JOB[.STEP][,...]",
    .summary = "show what running steps have used so far",
    .notes = "The figures are those of the job's real processes, shared evenly among a step's tasks. A "
             "simulated job has none.",
    .dialect = &dialect_slurm,
    .service = SERVICE_CONTROLLER,
    .options = sstat_option_table,
    .run = sstat_run,
};
