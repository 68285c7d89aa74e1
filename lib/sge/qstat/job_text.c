/* qstat -j and qsub -verify: one job in full. */
#include <stdio.h>
#include <string.h>

#include "base/users.h"
#include "sge/names.h"
#include "sge/qstat/figures.h"
#include "sge/qstat/qstat.h"
#include "site/resources.h"

enum { LABEL_WIDTH = 28 };

/* NULL prints nothing. */
static void field(FILE *out, const char *label, const char *value)
{
    if (value)
        fprintf(out, "%s:%*s%s\n", label, LABEL_WIDTH - 1 - (int)strlen(label), "", value);
}

static const char *unless_empty(const char *text)
{
    return text_empty(text) ? NULL : text;
}

static const char *unless_zero(int64_t value)
{
    return value ? text_of_number(value) : NULL;
}

static const char *time_unless_zero(int64_t time)
{
    return time ? sge_time_long(time) : NULL;
}

static const char *texts(const struct strings *list)
{
    return list->count ? strings_join(list, ",") : NULL;
}

static const char *arguments(const struct strings *list)
{
    struct strings items = {0};
    list_each(item, list)
        list_add(&items, text_or(unless_empty(*item), "NONE"));
    return texts(&items);
}

static const char *ids(const struct numbers *list)
{
    return unless_empty(sge_join_numbers(list, ","));
}

/* Grid Engine shows only the first. */
static const char *paths(const struct sge_paths *list)
{
    return list->count ? text_format("%s:NONE:%s", text_or(list->items->host, "NONE"), list->items->path)
                       : NULL;
}

static const char *shells(const struct sge_paths *list)
{
    struct strings items = {0};

    list_each(item, list)
        list_add(&items, text_format("%s:%s", text_or(item->host, "NONE"), item->path));
    return texts(&items);
}

static const char *pairs(const struct settings *list, const char *no_value)
{
    struct strings items = {0};

    list_each(item, list)
        list_add(&items, item->value ? text_format("%s=%s", item->name, item->value)
                                     : text_format("%s%s", item->name, no_value));
    return texts(&items);
}

/* It is the master that turns times into seconds. */
static const char *resources(const struct job_view *view, const struct settings *list)
{
    return job_family(view->job) ? unless_empty(sge_resource_list(view->site, list)) : pairs(list, "");
}

static const char *addresses(const struct sge_addresses *list)
{
    struct strings items = {0};

    list_each(item, list)
        list_add(&items, text_format("%s@%s", item->user, text_or(item->host, "NONE")));
    return texts(&items);
}

static void print_origin(FILE *out, const struct job_view *view)
{
    const struct request *request = &view->job->request;
    const struct sge_submitter *submitter = &view->details.submitter;
    int64_t id = job_family(view->job);

    field(out, "job_number", id ? text_of_number(id) : "unassigned");
    field(out, "exec_file", id ? text_format("job_scripts/%lld", (long long)id) : NULL);
    field(out, "submission_time", time_unless_zero(view->job->submit_time));
    field(out, "deadline", time_unless_zero(view->details.deadline));
    field(out, "owner", id ? request->user : "");
    field(out, "uid", text_of_number(id ? user_id(request->user) : 0));
    field(out, "group", id ? user_group(request->user) : "");
    field(out, "gid", text_of_number(id ? user_group_id(request->user) : 0));
    field(out, "sge_o_home", submitter->home);
    field(out, "sge_o_log_name", submitter->log_name);
    field(out, "sge_o_path", submitter->path);
    field(out, "sge_o_shell", submitter->shell);
    field(out, "sge_o_tz", submitter->tz);
    field(out, "sge_o_workdir", request->submit_dir);
    field(out, "sge_o_host", submitter->host);
    field(out, "execution_time", time_unless_zero(request->begin));
    field(out, "account", id ? text_or(view->details.account, "sge") : view->details.account);
}

static void print_request(FILE *out, const struct job_view *view)
{
    const struct request *request = &view->job->request;
    const struct sge_details *details = &view->details;
    bool is_submitted = job_family(view->job);

    field(out, "checkpoint_attr",
          details->checkpoint_when ? text_format("%-5s", details->checkpoint_when) : NULL);
    field(out, "cwd", details->cwd);
    field(out, "directive_prefix", details->directive_prefix);
    field(out, "stderr_path_list", paths(&details->stderr_paths));
    field(out, "reserve", details->reserve ? "y" : NULL);
    field(out, "merge", details->merge ? "y" : NULL);
    field(out, "hard resource_list", resources(view, &request->resources));
    field(out, "soft resource_list", resources(view, &request->preferred_resources));
    field(out, "mail_options", unless_empty(job_view_mail_letters(view)));
    field(out, "mail_list", addresses(&details->mail_list));
    field(out, "notify", details->notify ? "TRUE" : "FALSE");
    field(out, "job_name", request->name);
    field(out, "stdout_path_list", paths(&details->stdout_paths));
    field(out, "stdin_path_list", paths(&details->stdin_paths));
    field(out, "priority", unless_zero(-request->nice));
    field(out, "jobshare", text_of_number(details->job_share));
    field(out, "hard_queue_list", texts(&request->partitions));
    field(out, "soft_queue_list", texts(&request->preferred_partitions));
    field(out, "restart",
          request->requeue == CHOICE_UNSET ? NULL
          : request->requeue == CHOICE_YES ? "y"
                                           : "n");
    field(out, "shell_list", shells(&details->shells));
    field(out, "verify", is_submitted ? NULL : "-verify");
    field(out, "env_list", pairs(&view->variables, is_submitted ? "=NONE" : ""));
    field(out, "job_args", arguments(&request->arguments));
    field(out, "master hard queue_list", texts(&request->leader_partitions));
    field(out, "script_size", view->script ? text_of_number((int64_t)strlen(view->script)) : NULL);
    field(out, "script_file", request->command);
    if (view->script)
        fprintf(out, "script_ptr:            \n%s\n", view->script);
    if (request->parallel_env)
        fprintf(out, "parallel environment:  %s range: %s\n", request->parallel_env, sge_slot_range(request));
}

static const char *job_type(const struct sge_details *details)
{
    struct strings kinds = {0};

    if (details->binary)
        list_add(&kinds, "binary");
    if (details->no_shell)
        list_add(&kinds, "noshell");
    if (details->immediate)
        list_add(&kinds, "immediate");
    return text_or(texts(&kinds), "NONE");
}

static void print_relations(FILE *out, const struct job_view *view, bool with_binding)
{
    const struct request *request = &view->job->request;
    const struct sge_details *details = &view->details;
    const struct range *tasks = &details->task_range;

    field(out, "jid_predecessor_list (req)", texts(&details->hold_jids));
    field(out, "jid_predecessor_list", ids(&view->predecessors));
    field(out, "jid_successor_list", ids(&view->successors));
    field(out, "ja_ad_predecessor_list", ids(&view->array_predecessors));
    field(out, "ja_ad_successor_list", ids(&view->array_successors));
    field(out, "verify_suitable_queues", unless_zero(details->validation));
    field(out, "version", unless_zero(details->version));
    field(out, "oticket", unless_zero(details->override_tickets));
    field(out, "project", request->account);
    if (tasks->first)
        field(out, "job-array tasks",
              text_format("%lld-%lld:%lld", (long long)tasks->first, (long long)tasks->last,
                          (long long)tasks->step));
    field(out, "maximum concurrency", unless_zero(request->throttle));
    field(out, "context", pairs(&details->context, "=NONE"));
    field(out, "binding", with_binding ? text_or(details->binding, "NONE") : NULL);
    field(out, "job_type", job_type(details));
}

static const char *memory_or_none(double bytes)
{
    return bytes > 0 ? resource_print(RESOURCE_MEMORY, bytes) : "N/A";
}

static const char *usage_text(const struct job *row)
{
    struct sge_usage usage = sge_usage_of(row);

    return text_format("cpu=%s, mem=%.5f GB s, io=%.5f GB, vmem=%s, maxvmem=%s",
                       resource_print(RESOURCE_TIME, (double)(int64_t)usage.cpu), usage.memory,
                       usage.io / SGE_GIGABYTE, memory_or_none(usage.vmem), memory_or_none(usage.max_vmem));
}

static void print_tasks(FILE *out, const struct job_view *view, bool with_binding)
{
    list_each(row, &view->rows)
        if (job_holds_resources(*row))
            field(out, text_format("usage %9lld", (long long)job_view_task(*row)), usage_text(*row));
    list_each(row, &view->rows)
        if (with_binding && job_holds_resources(*row))
            field(out, text_format("binding %7lld", (long long)job_view_task(*row)), "NONE");
    list_each(row, &view->rows)
        if ((*row)->holds & HOLD_ERROR)
            fprintf(out, "error reason %10lld:      %s\n", (long long)job_view_task(*row),
                    text_or((*row)->error_text, ""));
}

void sge_print_scheduling_info(FILE *out, const struct sge_messages *first, const struct sge_messages *second)
{
    for (size_t i = 0; i < first->count + second->count; i++)
        fprintf(out, "%-*s%s\n", LABEL_WIDTH, i ? "" : "scheduling info:",
                (i < first->count ? first->items[i] : second->items[i - first->count]).text);
}

void sge_print_job(FILE *out, const struct job_view *view, const struct sge_messages *cluster_messages,
                   bool with_binding)
{
    fputs("==============================================================\n", out);
    print_origin(out, view);
    print_request(out, view);
    print_relations(out, view, with_binding);
    print_tasks(out, view, with_binding);
    sge_print_scheduling_info(out, cluster_messages, &view->messages);
}

void sge_print_unsubmitted(FILE *out, const struct site *site, const struct request *request,
                           const struct payload *payload)
{
    struct job job = {.request = *request, .task = NO_TASK};
    struct job_view view = {
        .site = site, .job = &job, .details = sge_details_of(request), .script = payload->script};

    view.variables = sge_job_variables(&view.details, payload);
    print_origin(out, &view);
    print_request(out, &view);
    print_relations(out, &view, view.details.binding);
}
