/* qstat -j and qsub -verify: one job in full. */
#include <stdio.h>
#include <string.h>

#include "base/users.h"
#include "sge/names.h"
#include "sge/qstat/figures.h"
#include "sge/qstat/job_view.h"
#include "site/resources.h"

enum { LABEL_WIDTH = 28 };

/* NULL prints nothing. */
static void field(FILE *out, const char *label, const char *value)
{
    if (value)
        fprintf(out, "%s:%*s%s\n", label, LABEL_WIDTH - 1 - (int)strlen(label), "", value);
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

/* Grid Engine shows only the first. */
static const char *paths(const struct sge_paths *list)
{
    return list->count ? text_format("%s:NONE:%s", text_or(list->items->host, "NONE"), list->items->path)
                       : NULL;
}

static const char *pairs(const struct settings *list, const char *no_value)
{
    return list_join(item, list, ",",
                     item->value ? text_format("%s=%s", item->name, item->value)
                                 : text_format("%s%s", item->name, no_value));
}

/* It is the master that turns times into seconds. */
static const char *resources(const struct job_view *view, const struct settings *list)
{
    return job_family(view->job) ? sge_resource_list(view->site, list) : pairs(list, "");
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
    unsigned mail = request->mail_events;

    field(out, "checkpoint_object", request->checkpoint_env);
    const char *when = text_or(details->checkpoint_when, request->checkpoint_env ? "sx" : NULL);
    field(out, "checkpoint_attr", when ? text_format("%s    ", when) : NULL);
    if (details->checkpoint_interval)
        field(out, "checkpoint_interval",
              text_format("%s seconds", text_of_number(details->checkpoint_interval)));
    field(out, "cwd", details->cwd);
    field(out, "directive_prefix", details->directive_prefix);
    field(out, "stderr_path_list", paths(&details->stderr_paths));
    field(out, "reserve", details->reserve ? "y" : NULL);
    field(out, "merge", details->merge ? "y" : NULL);
    field(out, "hard resource_list", resources(view, &request->resources));
    field(out, "soft resource_list", resources(view, &request->preferred_resources));
    if (mail & (MAIL_FAIL | MAIL_BEGIN | MAIL_END | MAIL_SUSPEND))
        field(out, "mail_options",
              text_format("%s%s%s%s", mail & MAIL_FAIL ? "a" : "", mail & MAIL_BEGIN ? "b" : "",
                          mail & MAIL_END ? "e" : "", mail & MAIL_SUSPEND ? "s" : ""));
    field(out, "mail_list",
          list_join(to, &details->mail_list, ",", text_format("%s@%s", to->user, text_or(to->host, "NONE"))));
    field(out, "notify", details->notify ? "TRUE" : "FALSE");
    field(out, "job_name", request->name);
    field(out, "stdout_path_list", paths(&details->stdout_paths));
    field(out, "stdin_path_list", paths(&details->stdin_paths));
    field(out, "priority", unless_zero(-request->nice));
    field(out, "jobshare", text_of_number(details->job_share));
    field(out, "hard_queue_list", texts(&request->partitions));
    field(out, "soft_queue_list", texts(&request->preferred_partitions));
    if (request->requeue != CHOICE_UNSET)
        field(out, "restart", request->requeue == CHOICE_YES ? "y" : "n");
    field(out, "shell_list",
          list_join(shell, &details->shells, ",",
                    text_format("%s:%s", text_or(shell->host, "NONE"), shell->path)));
    field(out, "verify", is_submitted ? NULL : "-verify");
    field(out, "env_list", pairs(&view->variables, is_submitted ? "=NONE" : ""));
    field(out, "job_args", list_join(word, &request->arguments, ",", **word ? *word : "NONE"));
    field(out, "master hard queue_list", texts(&request->leader_partitions));
    field(out, "script_size", view->script ? text_of_number((int64_t)strlen(view->script)) : NULL);
    field(out, "script_file", details->login ? NULL : request->command);
    if (view->script)
        fprintf(out, "script_ptr:            \n%s\n", view->script);
    if (request->parallel_env)
        fprintf(out, "parallel environment:  %s range: %s\n", request->parallel_env, sge_slot_range(request));
}

static void print_relations(FILE *out, const struct job_view *view, bool with_binding)
{
    const struct request *request = &view->job->request;
    const struct sge_details *details = &view->details;
    const char *types =
        text_format("%s%s%s", details->binary ? ",binary" : "", details->no_shell ? ",noshell" : "",
                    details->immediate ? ",immediate" : "");

    field(out, "jid_predecessor_list (req)", texts(&details->hold_jids));
    field(out, "jid_predecessor_list", texts(&view->predecessors));
    field(out, "jid_successor_list", texts(&view->successors));
    field(out, "ja_ad_predecessor_list", texts(&view->array_predecessors));
    field(out, "ja_ad_successor_list", texts(&view->array_successors));
    field(out, "verify_suitable_queues", unless_zero(details->validation));
    field(out, "version", unless_zero(details->version));
    field(out, "oticket", unless_zero(details->override_tickets));
    field(out, "project", request->account);
    field(out, "job-array tasks", details->task_range.first ? sge_task_span(&details->task_range) : NULL);
    field(out, "maximum concurrency", unless_zero(request->throttle));
    field(out, "context", pairs(&details->context, "=NONE"));
    field(out, "binding", with_binding ? text_or(details->binding, "NONE") : NULL);
    field(out, "job_type", *types ? types + 1 : "NONE");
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

void job_view_print(FILE *out, const struct job_view *view, const struct sge_messages *cluster_messages,
                    bool with_binding)
{
    fputs("==============================================================\n", out);
    print_origin(out, view);
    print_request(out, view);
    print_relations(out, view, with_binding);
    list_each(row, &view->rows)
        if (job_holds_resources(*row))
            field(out, text_format("usage %9lld", (long long)sge_task_number(*row)), usage_text(*row));
    list_each(row, &view->rows)
        if (with_binding && job_holds_resources(*row))
            field(out, text_format("binding %7lld", (long long)sge_task_number(*row)), "NONE");
    list_each(row, &view->rows)
        if ((*row)->holds & HOLD_ERROR)
            fprintf(out, "error reason %10lld:      %s\n", (long long)sge_task_number(*row),
                    text_or((*row)->error_text, ""));
    scheduling_print(out, cluster_messages, &view->messages);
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
