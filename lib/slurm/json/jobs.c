/* Jobs and steps as the controller knows them. Members are in Slurm's order, so their grouping is loose. */

#include "base/pool.h"
#include "base/users.h"
#include "engine/job/preemption.h"
#include "engine/scheduler/nodes/demand.h"
#include "engine/scheduler/nodes/occupancy.h"
#include "slurm/job/details.h"
#include "slurm/json/documents.h"
#include "slurm/squeue/fields.h"
#include "slurm/srun/details.h"
#include "slurm/submit/values.h"
#include "slurm/text/gres.h"
#include "slurm/text/ids.h"
#include "slurm/text/names.h"

struct job_document {
    struct json *json;
    struct engine *engine;
    const struct job *job;
    struct slurm_details details;
    struct demand demand;
};

/* JSON has its own words for these, and its own order. */
static struct strings mail_names(unsigned events)
{
    static const struct {
        enum mail_event event;
        const char *name;
    } types[] = {
        {MAIL_BEGIN, "BEGIN"},
        {MAIL_END, "END"},
        {MAIL_FAIL, "FAIL"},
        {MAIL_REQUEUE, "REQUEUE"},
        {MAIL_TIME_LIMIT, "TIME=100%"},
        {MAIL_TIME_LIMIT_90, "TIME=90%"},
        {MAIL_TIME_LIMIT_80, "TIME=80%"},
        {MAIL_TIME_LIMIT_50, "TIME=50%"},
        {MAIL_STAGE_OUT, "STAGE_OUT"},
        {MAIL_ARRAY_TASKS, "ARRAY_TASKS"},
        {MAIL_INVALID_DEPEND, "INVALID_DEPENDENCY"},
    };
    struct strings names = {0};

    for (size_t i = 0; i < COUNT_OF(types); i++)
        if (events & types[i].event)
            list_add(&names, types[i].name);
    return names;
}

static void put_state(struct json *json, const char *key, const struct job *job)
{
    put_words(json, key,
              text_format("%s %s", slurm_state_name(slurm_job_base_state(job)),
                          job->completing ? "COMPLETING" : ""));
}

static void put_flags(const struct job_document *document)
{
    const struct site *site = document->engine->site;
    const struct job *job = document->job;
    const struct partition *usual = site_default_partition(site);
    const struct user *user = site_user(site, job->request.user);
    bool usual_partition = usual && text_equal(job_partition(job), usual->name);
    const struct {
        const char *name;
        bool holds;
    } flags[] = {
        {"KILL_INVALID_DEPENDENCY", job->request.kill_on_invalid_dependency == CHOICE_YES},
        {"NO_KILL_INVALID_DEPENDENCY", job->request.kill_on_invalid_dependency == CHOICE_NO},
        {"SPREAD_JOB", job->request.spread},
        {"EXACT_TASK_COUNT_REQUESTED", document->details.tasks_given},
        {"EXACT_CPU_COUNT_REQUESTED", document->details.cpus_per_task_given},
        {"ACCRUE_COUNT_CLEARED", slurm_job_has_run(job)},
        {"JOB_WAS_RUNNING", job_holds_resources(job)},
        {"EXACT_MEMORY_REQUESTED", job->request.memory_basis == MEMORY_PER_NODE},
        {"USING_DEFAULT_ACCOUNT", user && text_equal(user->default_account, job->request.account)},
        {"USING_DEFAULT_PARTITION", usual_partition},
        {"USING_DEFAULT_QOS", !slurm_asked_qos(site, job)},
        {"USING_DEFAULT_WCKEY", !document->details.wckey},
        {"DEPENDENT", slurm_dependency_text(job) != NULL},
        {"PARTITION_ASSIGNED", usual_partition},
    };

    json_open_array(document->json, "flags");
    for (size_t i = 0; i < COUNT_OF(flags); i++)
        if (flags[i].holds)
            json_text(document->json, NULL, flags[i].name);
    json_close_array(document->json);
}

static void put_origin(const struct job_document *document)
{
    struct json *json = document->json;
    const struct job *job = document->job;
    const struct site *site = document->engine->site;

    put_text(json, "account", job->request.account);
    slurm_json_optional(json, "accrue_time", slurm_accrue_time(job, document->engine->now));
    put_text(json, "admin_comment", job->admin_comment);
    put_text(json, "allocating_node", document->details.submit_host);
    slurm_json_optional(json, "array_job_id", job->array_id);
    slurm_json_optional(json, "array_task_id", job->task);
    slurm_json_optional(json, "array_max_tasks", job->request.throttle);
    put_text(json, "array_task_string", job->tasks.count ? slurm_tasks_text(job) : NULL);
    json_number(json, "association_id", slurm_association_id(site, job));
    put_text(json, "batch_features", document->details.batch_features);
    json_bool(json, "batch_flag", job->request.kind == JOB_BATCH);
    put_text(json, "batch_host", slurm_batch_host(site, job));
    put_flags(document);
    put_text(json, "burst_buffer", document->details.burst_buffer);
    put_blanks(json, "burst_buffer_state");
    put_text(json, "cluster", slurm_job_cluster(site, &job->request));
    put_text(json, "cluster_features", document->details.cluster_features);
    put_text(json, "command", job->request.command);
    put_text(json, "comment", job->request.comment);
    put_text(json, "container", document->details.container);
    put_text(json, "container_id", document->details.container_id);
}

static void put_course(const struct job_document *document)
{
    enum { NO_THREAD_SPEC = 32766 };
    struct json *json = document->json;
    const struct job *job = document->job;
    const struct slurm_details *details = &document->details;
    struct steps steps = slurm_job_steps(document->engine, job);
    struct outcome derived = slurm_derived_outcome(&steps), outcome = slurm_job_outcome(job);

    json_bool(json, "contiguous", job->request.contiguous);
    json_number(json, "core_spec", details->core_spec);
    json_number(json, "thread_spec",
                details->thread_spec || details->core_spec ? details->thread_spec : NO_THREAD_SPEC);
    put_if_given(json, "cores_per_socket", job->request.cores_per_socket);
    json_bool(json, "billable_tres/set", slurm_job_has_run(job));
    json_bool(json, "billable_tres/infinite", false);
    put_whole_real(json, "billable_tres/number", job->allocation.tres.billing);
    slurm_json_optional(json, "cpus_per_task", document->demand.cpus_per_task);
    slurm_json_optional(json, "cpu_frequency_minimum", UNSET);
    slurm_json_optional(json, "cpu_frequency_maximum", UNSET);
    slurm_json_optional(json, "cpu_frequency_governor", UNSET);
    put_text(json, "cpus_per_tres", details->cpus_per_tres);
    put_blanks(json, "cron");
    slurm_json_optional(json, "deadline", job->request.deadline);
    slurm_json_optional(json, "delay_boot", details->delay_boot);
    put_text(json, "dependency", slurm_dependency_text(job));
    put_outcome(json, "derived_exit_code", &derived);
    slurm_json_optional(json, "eligible_time", slurm_eligible_time(job, document->engine->now));
    slurm_json_optional(json, "end_time", slurm_end_time(document->engine, job));
    put_text(json, "excluded_nodes", job->request.excluded_nodes);
    put_outcome(json, "exit_code", &outcome);
    put_text(json, "extra", details->extra);
    put_text(json, "failed_node",
             job->state == JOB_NODE_FAIL ? slurm_batch_host(document->engine->site, job) : NULL);
    put_text(json, "features", job->request.constraint);
    put_blanks(json, "federation_origin federation_siblings_active federation_siblings_viable");
}

/* Which cores a job has is not tracked, so it gets the first. */
static void put_cores(struct json *json, const struct hardware *hardware, int64_t cpus)
{
    int64_t left = divide_up(cpus, larger_of(hardware->threads_per_core, 1));

    json_open_array(json, "sockets");
    for (int64_t socket = 0; socket < hardware->sockets; socket++) {
        json_open_object(json, NULL);
        json_number(json, "index", socket);
        json_open_array(json, "cores");
        for (int64_t core = 0; core < hardware->cores_per_socket; core++) {
            json_open_object(json, NULL);
            json_number(json, "index", core);
            put_words(json, "status", left-- > 0 ? "ALLOCATED" : "UNALLOCATED");
            json_close_object(json);
        }
        json_close_array(json);
        json_close_object(json);
    }
    json_close_array(json);
}

static void put_share(struct json *json, const struct node *node, const struct share *share, int64_t index)
{
    json_open_object(json, NULL);
    json_number(json, "index", index);
    json_text(json, "name", node->name);
    json_number(json, "cpus/count", share->cpus);
    put_zeros(json, "cpus/used");
    put_zeros(json, "memory/used");
    json_number(json, "memory/allocated", share->memory);
    put_cores(json, node->hardware, share->cpus);
    json_close_object(json);
}

static void put_resources(struct json *json, const struct site *site, const struct job *job)
{
    const struct allocation *allocation = &job->allocation;

    if (!slurm_job_has_run(job)) {
        json_text(json, "job_resources", NULL);
        return;
    }
    json_open_object(json, "job_resources");
    put_words(json, "select_type",
              site->selection.consumables.unit == UNIT_CPU      ? "CPU"
              : site->selection.consumables.unit == UNIT_SOCKET ? "SOCKET"
                                                                : "CORE");
    json_open_object(json, "nodes");
    json_number(json, "count", allocation->tres.nodes);
    put_words(json, "select_type", allocation->whole_nodes ? "RESERVED" : "ONE_ROW");
    json_text(json, "list", allocation->node_names);
    json_bool(json, "whole", allocation->whole_nodes);
    json_open_array(json, "allocation");
    list_each(share, &allocation->shares)
        put_share(json, &site->nodes.items[share->node], share, share - allocation->shares.items);
    json_close_array(json);
    json_close_object(json);
    json_number(json, "cpus", allocation->tres.cpus);
    put_if_given(json, "threads_per_core", job->request.threads_per_core);
    json_close_object(json);
}

static void put_placement(const struct job_document *document)
{
    struct json *json = document->json;
    const struct job *job = document->job;
    const struct site *site = document->engine->site;
    struct strings mail = mail_names(job->request.mail_events);

    json_open_array(json, "gres_detail");
    list_each(share, &job->allocation.shares)
        if ((share->gpu_mask || share->other.count) && job_holds_resources(job))
            put_text(json, NULL, slurm_share_gres_text(site, job, share));
    json_close_array(json);
    json_number(json, "group_id", user_group_id(job->request.user));
    json_text(json, "group_name", user_group(job->request.user));
    slurm_json_optional(json, "het_job_id", job->request.het_leader);
    put_text(json, "het_job_id_set", slurm_het_id_set(job));
    slurm_json_optional(json, "het_job_offset", job->request.het_offset);
    json_number(json, "job_id", job->id);
    put_resources(json, site, job);
    put_words(json, "job_size_str", "");
    put_state(json, "job_state", job);
    slurm_json_optional(json, "last_sched_evaluation", larger_of(slurm_submit_time(job), job->start_time));
    put_text(json, "licenses", document->details.licenses);
    json_texts(json, "mail_type", &mail);
    put_text(json, "mail_user", slurm_mail_user(site, job));
    put_set_zeros(json, "max_cpus");
    slurm_json_optional(json, "max_nodes", slurm_job_has_run(job) ? 0 : demand_expected_nodes(site, job).max);
    put_text(json, "mcs_label", document->details.mcs_label);
    put_text(json, "memory_per_tres", document->details.memory_per_tres);
    put_text(json, "name", job->request.name);
    put_text(json, "network", document->details.network);
    put_text(json, "nodes", job->allocation.node_names);
}

static void put_size(const struct job_document *document)
{
    struct json *json = document->json;
    const struct job *job = document->job;
    const struct request *request = &job->request;

    json_number(json, "nice", request->nice);
    slurm_json_optional(json, "tasks_per_core",
                        request->tasks_per_core ? request->tasks_per_core : UNLIMITED);
    slurm_json_optional(json, "tasks_per_tres", request->tasks_per_gpu);
    slurm_json_optional(json, "tasks_per_node", request->tasks_per_node);
    slurm_json_optional(json, "tasks_per_socket",
                        request->tasks_per_socket ? request->tasks_per_socket : UNLIMITED);
    put_set_zeros(json, "tasks_per_board");
    slurm_json_optional(json, "cpus", slurm_job_tres(job)->cpus);
    slurm_json_optional(json, "node_count", slurm_node_count(document->engine->site, job));
    slurm_json_optional(json, "tasks", slurm_task_count(job));
    put_text(json, "partition", job_partition(job));
    put_text(json, "prefer", request->preference);
    put_memory(json, request);
    slurm_json_optional(json, "minimum_cpus_per_node", document->demand.cpus_per_node);
    slurm_json_optional(json, "minimum_tmp_disk_per_node", request->tmp_disk);
    put_words(json, "power/flags", "");
}

static void put_scheduling(const struct job_document *document)
{
    static const char *const sharing[] = {[SHARING_DEFAULT] = "",
                                          [SHARING_EXCLUSIVE] = "none",
                                          [SHARING_BY_USER] = "user",
                                          [SHARING_OVERSUBSCRIBE] = "oversubscribe"};
    struct json *json = document->json;
    struct engine *engine = document->engine;
    const struct job *job = document->job;
    struct strings kinds = slurm_profile_kinds(job);

    slurm_json_optional(json, "preempt_time", preemption_time(job));
    slurm_json_optional(json, "preemptable_time", preemption_eligible_time(document->engine->site, job));
    slurm_json_optional(json, "pre_sus_time", job->suspend_time ? job_run_time(job, job->suspend_time) : 0);
    json_bool(json, "hold", slurm_priority(engine, job) == 0);
    slurm_json_optional(json, "priority", slurm_priority(engine, job));
    put_words(json, "priority_by_partition", "");
    put_words(json, "profile", document->details.profile ? text_upper(strings_join(&kinds, " ")) : "NOT_SET");
    put_text(json, "qos", job->request.qos);
    json_bool(json, "reboot", document->details.reboot);
    put_text(json, "required_nodes", job->request.required_nodes);
    json_number(json, "required_switches", document->details.switches);
    json_bool(json, "requeue", slurm_job_may_requeue(engine->site, job));
    put_set_zeros(json, "resize_time");
    json_number(json, "restart_cnt", job->restarts);
    put_text(json, "resv_name", job->request.reservation);
    put_text(json, "scheduled_nodes", slurm_planned_nodes(engine, job));
    put_blanks(json, "selinux_context");
    put_words(json, "shared", sharing[job->request.sharing]);
    put_zeros(json, "sockets_per_board");
    put_if_given(json, "sockets_per_node", job->request.sockets_per_node);
    slurm_json_optional(json, "start_time", slurm_start_time(engine, job));
    const char *description = slurm_reason_text(engine->site, job);
    put_text(json, "state_description", text_equal(description, slurm_reason_name(job)) ? NULL : description);
    json_text(json, "state_reason", slurm_reason_name(job));
}

static void put_request(const struct job_document *document)
{
    struct json *json = document->json;
    const struct job *job = document->job;
    const struct site *site = document->engine->site;
    const struct slurm_details *details = &document->details;
    bool is_batch = job->request.kind == JOB_BATCH;

    put_text(json, "standard_error", is_batch ? slurm_shown_path(job, STREAM_ERROR) : NULL);
    put_text(json, "standard_input", is_batch ? slurm_shown_path(job, STREAM_INPUT) : NULL);
    put_text(json, "standard_output", is_batch ? slurm_shown_path(job, STREAM_OUTPUT) : NULL);
    slurm_json_optional(json, "submit_time", slurm_submit_time(job));
    slurm_json_optional(json, "suspend_time", job->suspend_time);
    put_blanks(json, "system_comment");
    put_minutes(json, "time_limit", slurm_shown_time_limit(site, job));
    put_minutes(json, "time_minimum", job->request.time_min);
    put_if_given(json, "threads_per_core", job->request.threads_per_core);
    put_text(json, "tres_bind", details->tres_bind);
    put_text(json, "tres_freq", details->tres_frequency);
    put_text(json, "tres_per_job", details->tres_per_job);
    put_text(json, "tres_per_node", details->tres_per_node);
    put_text(json, "tres_per_socket", details->tres_per_socket);
    put_text(json, "tres_per_task", details->tres_per_task);
    json_text(json, "tres_req_str", slurm_tres_text(site, &job->wanted, NULL));
    json_text(json, "tres_alloc_str", slurm_tres_text(site, &job->allocation.tres, NULL));
    json_number(json, "user_id", user_id(job->request.user));
    json_text(json, "user_name", job->request.user);
    json_number(json, "maximum_switch_wait_time", details->switch_wait);
    put_text(json, "wckey", details->wckey);
    put_text(json, "current_working_directory", job->request.work_dir);
}

void slurm_json_print_jobs(struct document *document, const struct jobs *jobs)
{
    struct json *json = document_open(document, "jobs");

    list_each(job, jobs) {
        struct pool *pool = pool_enter();
        const struct request *request = &(*job)->request;
        struct job_document subject = {json, document->session->engine, *job, slurm_details_of(request),
                                       demand_of(request)};
        json_open_object(json, NULL);
        put_origin(&subject);
        put_course(&subject);
        put_placement(&subject);
        put_size(&subject);
        put_scheduling(&subject);
        put_request(&subject);
        json_close_object(json);
        document_flush(document);
        pool_leave(pool);
    }
    document_finish(document, "last_backfill last_update");
}

void slurm_json_print_job_states(struct document *document, const struct jobs *jobs)
{
    struct json *json = document_open(document, "jobs");

    list_each(job, jobs) {
        json_open_object(json, NULL);
        json_text(json, "job_id", slurm_job_label(*job));
        put_state(json, "state", *job);
        json_close_object(json);
    }
    document_finish(document, "");
}

static void put_step_resources(struct json *json, const struct site *site, const struct step *step)
{
    struct step_details details = step_details_of(step);
    int64_t frequency = slurm_step_is_named(step) ? 0 : UNSET;

    slurm_json_optional(json, "cpu/frequency/min", frequency);
    slurm_json_optional(json, "cpu/frequency/max", frequency);
    slurm_json_optional(json, "cpu/frequency/governor", frequency);
    json_open_object(json, "tres");
    put_text(json, "per/cpu", details.cpus_per_tres);
    put_text(json, "per/memory", details.memory_per_tres);
    put_text(json, "per/step", details.tres_per_step);
    put_text(json, "per/node", details.tres_per_node);
    put_text(json, "per/socket", details.tres_per_socket);
    put_text(json, "per/task", details.tres_per_task);
    put_text(json, "allocation",
             slurm_step_is_named(step) ? NULL : slurm_tres_sorted_text(site, &step->allocation.tres, NULL));
    put_text(json, "binding", details.tres_bind);
    put_text(json, "frequency", details.tres_frequency);
    json_close_object(json);
}

static void put_step(struct json *json, const struct engine *engine, const struct job *job,
                     const struct step *step)
{
    json_number(json, "array/job_id", job->array_id);
    json_number(json, "array/task_id", job->task == NO_TASK ? SLURM_NO_VALUE : job->task);
    json_text(json, "cluster", slurm_job_cluster(engine->site, &job->request));
    put_blanks(json, "container container_id");
    put_step_resources(json, engine->site, step);
    put_text(json, "name", step->name);
    put_text(json, "network", step_details_of(step).network);
    put_text(json, "nodes", step->allocation.node_names);
    json_number(json, "number_cpus", slurm_step_is_named(step) ? 0 : step->allocation.tres.cpus);
    json_number(json, "number_tasks", step->tasks);
    put_text(json, "partition", job_partition(job));
    put_blanks(json, "reserved_ports");
    slurm_json_optional(json, "time/running", slurm_step_run_time(job, step, engine->now));
    slurm_json_optional(json, "time/start", step->start_time);
    put_minutes(json, "time/limit", step->time_limit ? step->time_limit : UNLIMITED);
    put_text(json, "srun/host", slurm_step_spans_job(step) ? NULL : engine->site->login_host);
    json_number(json, "srun/pid", step_details_of(step).srun_process);
    put_words(json, "state", "RUNNING");
    json_text(json, "id", text_format("%lld.%s", (long long)job->id, slurm_step_id(step)));
    json_text(json, "submit_line", strings_join(&step->submit_argv, " "));
    put_text(json, "task/distribution", slurm_step_distribution(step));
    json_text(json, "user", job->request.user);
}

void slurm_json_print_steps(struct document *document, const struct rows *rows)
{
    struct json *json = document_open(document, "steps");

    list_each(each, rows) {
        const struct queue_row *row = *each;
        json_open_object(json, NULL);
        put_step(json, document->session->engine, row->job, row->step);
        json_close_object(json);
    }
    document_finish(document, "last_update");
}
