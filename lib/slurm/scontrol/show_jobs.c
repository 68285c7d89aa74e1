/* scontrol show job and show step */
#include <inttypes.h>
#include <stdio.h>
#include <string.h>

#include "base/fail.h"
#include "base/hostlist.h"
#include "base/users.h"
#include "engine/admission/partition_rules.h"
#include "engine/job/preemption.h"
#include "engine/scheduler/nodes/demand.h"
#include "slurm/cli/console.h"
#include "slurm/cli/privacy.h"
#include "slurm/job/view.h"
#include "slurm/json/documents.h"
#include "slurm/scontrol/controller.h"
#include "slurm/srun/details.h"
#include "slurm/submit/values.h"
#include "slurm/text/gres.h"
#include "slurm/text/ids.h"
#include "slurm/text/names.h"
#include "slurm/text/times.h"
#include "slurm/text/tres.h"

struct view {
    struct shown_record record;
    struct engine *engine;
    const struct site *site;
    const struct job *job;
    const struct request *request;
    struct slurm_details details;
    struct demand demand;
    bool detailed;
};

static const char *time_or(const struct view *view, int64_t time, const char *fallback)
{
    return time ? slurm_time_text(time, view->engine->now) : fallback;
}

static const char *count_or(int64_t count, const char *fallback)
{
    return count ? text_of_number(count) : fallback;
}

static void add_if_set(struct view *view, const char *key, const char *value, const char *ending)
{
    if (!text_empty(value))
        record_line(&view->record, "%s=%s%s", key, value, ending);
}

static void add_identity(struct view *view)
{
    const struct job *job = view->job;
    const struct request *request = view->request;
    struct buf *text = &view->record.text;

    record_line(&view->record, "JobId=%" PRId64 " ", job->id);
    if (job->array_id)
        buf_format(text, "ArrayJobId=%" PRId64 " ArrayTaskId=%s ", job->array_id, slurm_tasks_text(job));
    if (job->array_id && request->throttle)
        buf_format(text, "ArrayTaskThrottle=%" PRId64 " ", request->throttle);
    if (request->het_size)
        buf_format(text, "HetJobId=%" PRId64 " HetJobOffset=%" PRId64 " ", request->het_leader,
                   request->het_offset);
    buf_format(text, "JobName=%s", request->name);
    add_if_set(view, "HetJobIdSet", slurm_het_id_set(job), "");
    record_line(&view->record, "UserId=%s(%" PRId64 ") GroupId=%s(%" PRId64 ") MCS_label=%s", request->user,
                user_id(request->user), user_group(request->user), user_group_id(request->user),
                text_or(view->details.mcs_label, "N/A"));
    record_line(&view->record, "Priority=%" PRId64 " Nice=%" PRId64 " Account=%s QOS=%s",
                slurm_priority(view->engine, job), request->nice, or_null(request->account),
                or_null(request->qos));
}

static void add_state(struct view *view)
{
    const struct job *job = view->job;
    struct strings reason = strings_fields(slurm_reason_text(view->site, job), ' ');
    struct outcome outcome = slurm_job_outcome(job);

    record_line(&view->record, "JobState=%s Reason=%s ", slurm_job_state_name(job),
                strings_join(&reason, "_"));
    if (job->state == JOB_NODE_FAIL)
        buf_format(&view->record.text, "FailedNode=%s ", slurm_failed_node(view->site, job));
    buf_format(&view->record.text, "Dependency=%s", or_null(slurm_dependency_text(job)));
    record_line(&view->record, "Requeue=%d Restarts=%" PRId64 " BatchFlag=%d Reboot=%d ExitCode=%s",
                slurm_job_may_requeue(view->site, job), job->restarts, view->request->kind == JOB_BATCH,
                view->details.reboot, slurm_exit_text(&outcome));
    if (!view->detailed)
        return;
    struct steps steps = store_find_steps(view->engine->store, job);
    outcome = slurm_derived_outcome(&steps);
    record_line(&view->record, "DerivedExitCode=%s", slurm_exit_text(&outcome));
}

static void add_times(struct view *view)
{
    const struct job *job = view->job;
    int64_t now = view->engine->now;
    int64_t before_suspension =
        job->suspend_time ? job->suspend_time - job->start_time - job->suspended_seconds : 0;

    record_line(&view->record, "RunTime=%s TimeLimit=%s TimeMin=%s", duration_clock(job_run_time(job, now)),
                duration_clock(slurm_shown_time_limit(view->site, job)),
                view->request->time_min ? duration_clock(view->request->time_min) : "N/A");
    record_line(&view->record, "SubmitTime=%s EligibleTime=%s", slurm_time_text(slurm_submit_time(job), now),
                slurm_time_text(slurm_eligible_time(job, now), now));
    record_line(&view->record, "AccrueTime=%s", slurm_time_text(slurm_accrue_time(job, now), now));
    record_line(&view->record, "StartTime=%s EndTime=%s Deadline=%s",
                slurm_time_text(slurm_start_time(view->engine, job), now),
                slurm_time_text(slurm_end_time(view->engine, job), now),
                time_or(view, view->request->deadline, "N/A"));
    if (preemption_eligible_time(view->site, job))
        record_line(&view->record, "PreemptEligibleTime=%s PreemptTime=%s",
                    slurm_time_text(preemption_eligible_time(view->site, job), now),
                    time_or(view, preemption_time(job), "None"));
    record_line(&view->record, "SuspendTime=%s SecsPreSuspend=%" PRId64 " LastSchedEval=%s Scheduler=%s",
                time_or(view, job->suspend_time, "None"), before_suspension,
                slurm_time_text(slurm_job_has_run(job) ? job->start_time : job->submit_time, now),
                job->backfilled ? "Backfill" : "Main");
}

static void add_places(struct view *view)
{
    const struct job *job = view->job;
    const char *planned = job->state == JOB_PENDING ? slurm_planned_nodes(view->engine, job) : NULL;

    record_line(&view->record, "Partition=%s AllocNode:Sid=%s:%" PRId64, job_partition(job),
                text_or(view->details.submit_host, view->site->login_host), view->details.submit_session);
    record_line(&view->record, "ReqNodeList=%s ExcNodeList=%s", or_null(view->request->required_nodes),
                or_null(view->request->excluded_nodes));
    record_line(&view->record, "NodeList=%s", text_or(job->allocation.node_names, ""));
    if (!text_empty(planned))
        buf_format(&view->record.text, " SchedNodeList=%s", planned);
    add_if_set(view, "BatchFeatures", view->details.batch_features, "");
    add_if_set(view, "BatchHost", slurm_first_node(view->site, job), "");
}

static const char *node_range(const struct view *view)
{
    if (slurm_job_has_run(view->job))
        return count_or(view->job->allocation.tres.nodes, "0");
    if (view->request->node_counts.count)
        return numbers_fold(&view->request->node_counts);
    struct node_range range = demand_expected_nodes(view->site, view->job);
    return range.max ? text_format("%" PRId64 "-%" PRId64, smaller_of(range.min, range.max), range.max)
                     : count_or(range.min, "1");
}

static void add_sizes(struct view *view)
{
    const struct job *job = view->job;
    const struct request *request = view->request;
    bool has_run = slurm_job_has_run(job);
    bool has_tasks = has_run || job->state == JOB_PENDING || request->tasks;

    record_line(&view->record,
                "NumNodes=%s NumCPUs=%" PRId64 " NumTasks=%s CPUs/Task=%" PRId64 " ReqB:S:C:T=0:0:%s:%s",
                node_range(view), has_run ? job->allocation.tres.cpus : partition_least_cpus(job),
                count_or(has_tasks ? slurm_task_count(job) : 0, "N/A"), view->demand.cpus_per_task,
                count_or(request->cores_per_socket, "*"), count_or(request->threads_per_core, "*"));
    record_line(&view->record, "ReqTRES=%s", slurm_tres_text(view->site, &job->wanted, NULL));
    record_line(&view->record, "AllocTRES=%s",
                or_null(has_run ? slurm_tres_text(view->site, &job->allocation.tres, NULL) : NULL));
    record_line(&view->record, "Socks/Node=%s NtasksPerN:B:S:C=%" PRId64 ":0:%s:%s %s=%s",
                count_or(request->sockets_per_node, "*"), view->demand.tasks_per_node,
                count_or(request->tasks_per_socket, "*"), count_or(request->tasks_per_core, "*"),
                view->details.thread_spec ? "ThreadSpec" : "CoreSpec",
                count_or(larger_of(view->details.core_spec, view->details.thread_spec),
                         request->spec_basis ? "0" : "*"));
}

/* ---- What it holds on each node, for --details ---- */

/* Where CPUs have no identity, a job's are numbered after those of the older jobs on the node. */
static int64_t first_cpu(const struct view *view, int64_t node)
{
    const struct jobs *others = engine_allocated(view->engine);
    int64_t taken = 0;

    list_each(other, others)
        list_each(share, &(*other)->allocation.shares)
            if (share->node == node && (*other)->id < view->job->id && (*other)->state == JOB_RUNNING)
                taken += share->cpus;
    return view->job->state == JOB_RUNNING ? taken : 0;
}

static const char *share_text(const struct view *view, const struct share *share)
{
    int64_t first = first_cpu(view, share->node);
    struct ranges cpu_span = ranges_span(first, first + larger_of(1, share->cpus) - 1, 1);
    struct numbers cpus = ranges_expand(share->cpu_ids.count ? &share->cpu_ids : &cpu_span);
    const struct hardware *hardware = view->site->nodes.items[share->node].hardware;
    struct numbers kept = specialization_cpus(&hardware->kept, hardware);

    /* Such numbers pass over the CPUs that are kept for the system. */
    if (!share->cpu_ids.count && !view->request->spec_basis)
        list_each(skipped, &kept)
            list_each(cpu, &cpus)
                *cpu += *cpu >= *skipped;
    return text_format("CPU_IDs=%s Mem=%" PRId64 " GRES=%s", numbers_fold(&cpus), share->memory,
                       text_or(slurm_share_gres_text(view->site, view->job, share), ""));
}

static void add_shares(struct view *view)
{
    const struct allocation *allocation = &view->job->allocation;
    const struct node *nodes = view->site->nodes.items;
    struct strings alike = {0};

    if (!view->detailed || !allocation->shares.count)
        return;
    record_line(&view->record, "JOB_GRES=%s", or_null(slurm_job_gres_text(view->site, view->job)));
    list_each(share, &allocation->shares) {
        const char *text = share_text(view, share);
        list_add(&alike, nodes[share->node].name);
        if (share + 1 < allocation->shares.items + allocation->shares.count &&
            text_equal(text, share_text(view, share + 1)))
            continue;
        record_line(&view->record, "  Nodes=%s %s", hostlist_fold(&alike), text);
        alike = (struct strings){0};
    }
}

/* ---- The rest of the request ---- */

static void add_needs(struct view *view)
{
    const struct request *request = view->request;
    const struct slurm_details *details = &view->details;
    static const char *const bases[] = {[MEMORY_UNSET] = "Node",
                                        [MEMORY_PER_NODE] = "Node",
                                        [MEMORY_PER_CPU] = "CPU",
                                        [MEMORY_PER_GPU] = "TRES"};
    int64_t per_gpu = slurm_shown_gpu_memory(view->site, view->job),
            memory = per_gpu ? per_gpu : request->memory;

    record_line(&view->record, "MinCPUsNode=%" PRId64 " MinMemory%s=%s MinTmpDiskNode=%s",
                demand_node_cpus(&view->demand, request),
                bases[per_gpu ? MEMORY_PER_GPU : request->memory_basis],
                memory ? slurm_memory_text(memory, NULL) : "0",
                request->tmp_disk ? slurm_memory_text(request->tmp_disk, NULL) : "0");
    record_line(&view->record, "Features=%s DelayBoot=%s", or_null(request->constraint),
                duration_clock(details->delay_boot));
    add_if_set(view, "Prefer", request->preference, "");
    add_if_set(view, "ClusterFeatures", details->cluster_features, "");
    add_if_set(view, "Reservation", request->reservation, "");
    record_line(&view->record, "OverSubscribe=%s Contiguous=%d Licenses=%s Network=%s",
                slurm_oversubscribe_text(view->site, view->job), request->contiguous,
                or_null(details->licenses), or_null(details->network));
}

static void add_files(struct view *view)
{
    const struct request *request = view->request;

    record_line(&view->record, "Command=%s", or_null(request->command));
    record_line(&view->record, "WorkDir=%s", request->work_dir);
    add_if_set(view, "AdminComment", view->job->admin_comment, " ");
    add_if_set(view, "Comment", request->comment, " ");
    add_if_set(view, "Extra", view->details.extra, " ");
    if (request->kind != JOB_BATCH)
        return;
    record_line(&view->record, "StdErr=%s", slurm_shown_path(view->job, STREAM_ERROR));
    record_line(&view->record, "StdIn=%s", slurm_shown_path(view->job, STREAM_INPUT));
    record_line(&view->record, "StdOut=%s", slurm_shown_path(view->job, STREAM_OUTPUT));
}

/* From "High", "OnDemand" or "Low-High:OnDemand". */
static const char *frequency_text(const char *request)
{
    struct strings governors =
        strings_split("Conservative OnDemand Performance PowerSave SchedUtil UserSpace", " ");
    struct strings parts = strings_split(request, ":");
    struct strings bounds = strings_split(text_slice(request, strcspn(request, ":")), "-");
    const char *governor = parts.count > 1 ? parts.items[1] : NULL;

    if (strings_contain_nocase(&governors, request) || !bounds.count)
        return text_format("Governor=%s", request);
    if (bounds.count == 1)
        return text_format("CPU_max_freq=%s Governor=%s", bounds.items[0], text_or(governor, "UserSpace"));
    return text_format("CPU_min_freq=%s CPU_max_freq=%s%s%s", bounds.items[0], bounds.items[1],
                       governor ? " Governor=" : "", text_or(governor, ""));
}

static const char *memory_per_tres(const struct view *view)
{
    const struct job *job = view->job;
    int64_t shown =
        job->trial_nodes || job->allocation.partition ? partition_shown_gpu_memory(view->site, job) : 0;

    return text_or(view->details.memory_per_tres, shown ? text_format("gpu:%" PRId64, shown) : NULL);
}

/* With the CPUs that --mem-per-cpu over MaxMemPerCPU has added. */
static const char *tres_per_task(const struct view *view)
{
    const char *asked = view->details.tres_per_task;
    const struct request *request = view->request;

    if (!asked || !request->sizing.task_cpus)
        return asked;
    return text_replace(asked, text_format("cpu=%" PRId64, request->sizing.task_cpus),
                        text_format("cpu=%" PRId64, request->cpus_per_task));
}

static void add_extras(struct view *view)
{
    const struct request *request = view->request;
    const struct slurm_details *details = &view->details;
    const struct setting resources[] = {
        {"CpusPerTres", details->cpus_per_tres},
        {"MemPerTres", memory_per_tres(view)},
        {"TresBind", details->tres_bind},
        {"TresFreq", details->tres_frequency},
        {"TresPerJob", details->tres_per_job},
        {"TresPerNode", details->tres_per_node},
        {"TresPerSocket", details->tres_per_socket},
        {"TresPerTask", tres_per_task(view)},
    };

    if (details->switches)
        record_line(&view->record, "Switches=%" PRId64 "@%s", details->switches,
                    duration_clock(details->switch_wait));
    add_if_set(view, "BurstBuffer", details->burst_buffer, "");
    if (details->cpu_frequency)
        record_line(&view->record, "%s", frequency_text(details->cpu_frequency));
    if (strings_contain(&details->gres_flags, "enforce-binding"))
        record_line(&view->record, "GresEnforceBind=Yes%s",
                    strings_contain(&details->gres_flags, "one-task-per-sharing")
                        ? ",GresOneTaskPerSharing=Yes"
                        : "");
    if (request->kill_on_invalid_dependency)
        record_line(&view->record, "KillOInInvalidDependent=%s",
                    request->kill_on_invalid_dependency == CHOICE_YES ? "Yes" : "No");
    if (request->spread)
        record_line(&view->record, "SpreadJob=Yes");
    add_if_set(view, "OOMKillStep", details->oom_kill_step ? "1" : NULL, "");
    for (size_t i = 0; i < COUNT_OF(resources); i++)
        add_if_set(view, resources[i].name, resources[i].value, "");
    if (request->mail_events)
        record_line(&view->record, "MailUser=%s MailType=%s", slurm_mail_user(view->site, view->job),
                    slurm_mail_types_text(request->mail_events));
    add_if_set(view, "NtasksPerTRES", count_or(request->tasks_per_gpu, NULL), "");
    add_if_set(view, "Container", details->container, "");
    add_if_set(view, "ContainerID", details->container_id, "");
}

static void print_job(const struct controller *controller, struct engine *engine, const struct job *job)
{
    struct view view = {
        .record = {.one_line = controller->one_line},
        .engine = engine,
        .site = engine->site,
        .job = job,
        .request = &job->request,
        .details = slurm_details_of(&job->request),
        .demand = demand_of(&job->request),
        .detailed = controller->detail,
    };

    add_identity(&view);
    add_state(&view);
    add_times(&view);
    add_places(&view);
    add_sizes(&view);
    add_shares(&view);
    add_needs(&view);
    add_files(&view);
    add_extras(&view);
    record_line(&view.record, "%s", "");
    record_print(controller->out, &view.record);
}

/* ---- Choosing jobs ---- */

static int compare_ids(const void *one, const void *other)
{
    const struct job *first = *(struct job *const *)one;
    const struct job *second = *(struct job *const *)other;

    return order_of(first->id, second->id);
}

/* The row with the array's own id, then the newest task first. */
static int compare_tasks(const void *one, const void *other)
{
    const struct job *first = *(struct job *const *)one;
    const struct job *second = *(struct job *const *)other;
    int order = (second->id == second->array_id) - (first->id == first->array_id);

    return order ? order : compare_ids(other, one);
}

/* `ref` is NULL for all. */
static struct jobs remembered_jobs(struct engine *engine, const struct job_ref *ref)
{
    struct job_filter recent = {.ended_since = engine_remembers_since(engine)};
    struct job_refs refs = {0};

    if (ref)
        list_add(&refs, *ref);
    struct jobs jobs =
        ref ? job_refs_find(engine->store, &refs, &recent) : store_find_jobs(engine->store, &recent);
    list_sort(&jobs, ref && jobs.count && jobs.items[0]->array_id ? compare_tasks : compare_ids);
    return jobs;
}

bool show_jobs(struct controller *controller, const char *name)
{
    struct job_ref ref = {0};

    if (name && (!job_ref_parse(name, &ref) || strchr(name, '[')))
        return console_fail("scontrol_print_job error: Invalid job id specified");
    struct engine *engine = controller_read(controller);
    struct jobs jobs = privacy_shown_jobs(controller->session, remembered_jobs(engine, name ? &ref : NULL));
    if (controller->json) {
        slurm_json_print_jobs(controller_document(controller), &jobs);
        return jobs.count || !name;
    }
    const struct job *array = name && ref.tasks.count ? store_find_job(engine->store, ref.id, NO_TASK) : NULL;
    if (!jobs.count && array && privacy_shows_job(controller->session, array)) {
        fprintf(controller->out, "Job %s not found\n", name);
        return false;
    }
    if (!jobs.count && name)
        return !controller->quiet && console_fail("slurm_load_jobs error: Invalid job id specified");
    if (!jobs.count && !controller->quiet)
        fputs("No jobs in the system\n", controller->out);
    list_each(job, &jobs) {
        if (ref.tasks.count) {
            (*job)->task = ranges_first(&ref.tasks);
            (*job)->tasks = (struct ranges){0};
        }
        print_job(controller, engine, *job);
    }
    return true;
}

/* ---- Steps ---- */

static void add_step_tres(struct shown_record *record, const struct step_details *details)
{
    const struct setting lines[] = {
        {"CpusPerTres", details->cpus_per_tres},
        {"MemPerTres", details->memory_per_tres},
        {"TresBind", details->tres_bind},
        {"TresFreq", details->tres_frequency},
        {"TresPerStep", details->tres_per_step},
        {"TresPerNode", details->tres_per_node},
        {"TresPerSocket", details->tres_per_socket},
        {"TresPerTask", details->tres_per_task},
    };
    for (size_t i = 0; i < COUNT_OF(lines); i++)
        if (lines[i].value)
            record_line(record, "%s=%s", lines[i].name, lines[i].value);
}

static void print_step(const struct controller *controller, const struct job *job, const struct step *step)
{
    const struct engine *engine = controller->session->engine;
    struct shown_record record = {.one_line = controller->one_line};
    struct step_details details = step_details_of(step);
    bool is_named = slurm_step_is_named(step), has_srun = !slurm_step_spans_job(step);
    struct tres tres = is_named ? (struct tres){.nodes = step->allocation.tres.nodes} : step->allocation.tres;

    tres.billing = 0;
    record_line(&record, "StepId=%s UserId=%" PRId64 " StartTime=%s TimeLimit=%s",
                slurm_step_label(job, step), user_id(job->request.user),
                slurm_time_text(step->start_time, engine->now),
                duration_clock(step->time_limit && !is_named ? step->time_limit : UNLIMITED));
    record_line(&record, "State=%s Partition=%s NodeList=%s", slurm_state_name(slurm_state_of(step->state)),
                job_partition(job), or_null(step->allocation.node_names));
    record_line(&record, "Nodes=%" PRId64 " CPUs=%" PRId64 " Tasks=%" PRId64 " Name=%s Network=%s",
                tres.nodes, tres.cpus, step->tasks, step->name, or_null(details.network));
    record_line(&record, "TRES=%s", is_named ? "(null)" : slurm_tres_sorted_text(engine->site, &tres, NULL));
    record_line(&record, "ResvPorts=(null)");
    record_line(&record, "CPUFreqReq=Default");
    if (!is_named)
        buf_format(&record.text, " Dist=%s", slurm_step_distribution(step));
    record_line(&record, "SrunHost:Pid=%s:%" PRId64, has_srun ? engine->site->login_host : "(null)",
                details.srun_process);
    add_step_tres(&record, &details);
    record_print(controller->out, &record);
}

bool show_steps(struct controller *controller, const char *name)
{
    struct engine *engine = controller_read(controller);
    struct job_ref ref = {.step = NO_STEP};
    struct jobs jobs = {0};
    bool found = false;

    if (!name || job_ref_parse(name, &ref))
        jobs = remembered_jobs(engine, name ? &ref : NULL);
    if (name && !jobs.count)
        return complain("scontrol_print_step: slurm_get_job_steps(%s) failed: Invalid job id specified",
                        name);
    jobs = privacy_shown_jobs(controller->session, jobs);
    list_each(job, &jobs) {
        struct steps steps = slurm_job_steps(engine, *job);
        slurm_steps_as_controller_lists(&steps);
        list_each(step, &steps)
            if (slurm_step_is_active(step) && (ref.step == NO_STEP || ref.step == step->number)) {
                print_step(controller, *job, step);
                found = true;
            }
    }
    if (!found && !controller->quiet)
        fprintf(controller->out, "%s\n",
                name ? text_format("Job step %s not found", name) : "No job steps in the system");
    return found || !name;
}
