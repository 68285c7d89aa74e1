/* sstat: what running steps have used so far. */

#include "base/fail.h"
#include "machine/processes.h"
#include "slurm/cli/privacy.h"
#include "slurm/sacct/sacct.h"

static const char usual_fields[] =
    "JobID,MaxVMSize,MaxVMSizeNode,MaxVMSizeTask,AveVMSize,MaxRSS,MaxRSSNode,MaxRSSTask,AveRSS,MaxPages,"
    "MaxPagesNode,MaxPagesTask,AvePages,MinCPU,MinCPUNode,MinCPUTask,AveCPU,NTasks,AveCPUFreq,ReqCPUFreqMin,"
    "ReqCPUFreqMax,ReqCPUFreqGov,ConsumedEnergy,MaxDiskRead,MaxDiskReadNode,MaxDiskReadTask,AveDiskRead,"
    "MaxDiskWrite,MaxDiskWriteNode,MaxDiskWriteTask,AveDiskWrite,TRESUsageInAve,TRESUsageInMax,"
    "TRESUsageInMaxNode,TRESUsageInMaxTask,TRESUsageInMin,TRESUsageInMinNode,TRESUsageInMinTask,"
    "TRESUsageInTot,"
    "TRESUsageOutAve,TRESUsageOutMax,TRESUsageOutMaxNode,TRESUsageOutMaxTask,TRESUsageOutMin,"
    "TRESUsageOutMinNode,TRESUsageOutMinTask,TRESUsageOutTot";

static void print_step(FILE *out, const struct session *session, const struct table_options *table,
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
    struct processes processes = usage_processes(job, step);
    *usage = session->engine->site->measures_steps ? processes_usage(&processes) : (struct usage){0};
    usage->max_rss_kb /= larger_of(step->tasks, 1);
    usage->max_vmem_kb /= larger_of(step->tasks, 1);
    columns_print_row(out, &table->columns, &(struct record){&table->view, job, &(struct steps){0}, step});
}

static void print_job(FILE *out, struct session *session, const struct sstat_options *options,
                      const struct job_ref *ref, const struct job *job)
{
    struct steps steps =
        privacy_shows_job(session, job) ? slurm_job_steps(session->engine, job) : (struct steps){0};
    bool any_running = false, any_printed = false;

    slurm_steps_as_controller_lists(&steps);
    list_each(step, &steps) {
        bool wanted = ref->step == NO_STEP ? options->all_steps || (step->number >= 0 && !any_printed)
                                           : ref->step == step->number;
        any_running |= slurm_step_is_active(step);
        if (wanted && slurm_step_is_active(step)) {
            print_step(out, session, &options->table, job, step);
            any_printed = true;
        }
    }
    if (ref->step != NO_STEP && !any_printed)
        complain("StepId=%lld.%s not found running.", (long long)ref->id, step_id_text(ref->step));
    else if (!any_running)
        complain("No steps running for job %lld", (long long)ref->id);
}

bool sstat_choose_columns(struct sstat_options *options)
{
    struct table_options *table = &options->table;

    if (options->process_ids || table->formats.count == 0)
        list_add(&table->formats, options->process_ids ? "JobID,Nodelist,Pids" : usual_fields);
    return table_choose_columns(&table->columns, sstat_columns, strings_join(&table->formats, ","));
}

void sstat_print(FILE *out, struct session *session, struct sstat_options *options)
{
    struct table_options *table = &options->table;

    table->view.engine = session->engine;
    table->view.is_live = true;
    table->view.now = session->engine->now;
    if (!table->query.no_header)
        columns_print_header(out, &table->columns);
    list_each(ref, &options->jobs) {
        int64_t id = ref->id + (ref->het_offset == NO_HET_OFFSET ? 0 : ref->het_offset);
        const struct job *job =
            store_find_job(session->store, id, ref->tasks.count ? ranges_first(&ref->tasks) : NO_TASK);
        if (job && engine_remembers(session->engine, job))
            print_job(out, session, options, ref, job);
        else
            complain("couldn't get steps for job %lld", (long long)ref->id);
    }
}
