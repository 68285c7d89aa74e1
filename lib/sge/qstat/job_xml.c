/* qstat -j -xml. */
#include <float.h>
#include <math.h>
#include <stdio.h>
#include <string.h>

#include "base/users.h"
#include "sge/names.h"
#include "sge/qstat/figures.h"
#include "sge/qstat/job_view.h"
#include "site/resources.h"

enum { DECIMALS = 6, BASE_PRIORITY = 1024, STATUS_RUNNING = 128 };
enum {
    TYPE_IMMEDIATE = 1,
    TYPE_QLOGIN = 4,
    TYPE_QRLOGIN = 16,
    TYPE_BINARY = 64,
    TYPE_ARRAY = 128,
    TYPE_NO_SHELL = 256
};
enum {
    MAIL_AT_ABORT = 1 << 18,
    MAIL_AT_BEGINNING = 1 << 19,
    MAIL_AT_EXIT = 1 << 20,
    MAIL_AT_SUSPENSION = 1 << 22
};

/* ---- Lists. An empty one is left out ---- */

/* The tag of a list's elements depends on the command that made the list. */
static const char *item_tag_of(const struct job_view *view, enum sge_list list, const char *from_qsub)
{
    if (!(view->details.altered_lists & list))
        return from_qsub;
    return list == LIST_HOLD_JIDS      ? "requested_jid_list"
           : list == LIST_HOLD_JIDS_AD ? "requested_ja_ad_list"
                                       : "element";
}

static void write_queues(struct xml *xml, const struct job_view *view, const char *tag, enum sge_list list,
                         const struct strings *queues)
{
    xml_text_list(xml, tag, item_tag_of(view, list, "destin_ident_list"), "QR_name", queues);
}

static void write_asked_jobs(struct xml *xml, const struct job_view *view, const char *tag,
                             enum sge_list list, const struct strings *names)
{
    xml_open_list(xml, tag);
    list_each(name, names) {
        xml_open(xml, item_tag_of(view, list, "element"));
        xml_number(xml, "JRE_job_number", 0);
        xml_text(xml, "JRE_job_name", list == LIST_HOLD_JIDS ? *name : NULL);
        xml_close(xml);
    }
    xml_close(xml);
}

static void write_paths(struct xml *xml, const struct job_view *view, const char *tag, enum sge_list list,
                        const struct sge_paths *paths)
{
    xml_open_list(xml, tag);
    list_each(path, paths) {
        xml_open(xml, item_tag_of(view, list, "path_list"));
        xml_text(xml, "PN_path", path->path);
        xml_text(xml, "PN_host", text_or(path->host, ""));
        xml_text(xml, "PN_file_host", "");
        xml_truth(xml, "PN_file_staging", false);
        xml_close(xml);
    }
    xml_close(xml);
}

static void write_variables(struct xml *xml, const char *tag, const char *item_tag,
                            const struct settings *variables)
{
    xml_open_list(xml, tag);
    list_each(variable, variables) {
        xml_open(xml, item_tag);
        xml_text(xml, "VA_variable", variable->name);
        xml_text(xml, "VA_value", variable->value);
        xml_close(xml);
    }
    xml_close(xml);
}

static void write_ranges(struct xml *xml, const char *tag, const char *item_tag, const struct ranges *ranges)
{
    xml_open_list(xml, tag);
    list_each(range, ranges) {
        xml_open(xml, item_tag);
        xml_number(xml, "RN_min", range->first);
        xml_number(xml, "RN_max", range->last);
        xml_number(xml, "RN_step", range->step);
        xml_close(xml);
    }
    xml_close(xml);
}

static void write_resources(struct xml *xml, const struct job_view *view, const char *tag, enum sge_list list,
                            const struct settings *resources)
{
    static const int type_numbers[] = {
        [RESOURCE_INT] = 1,    [RESOURCE_STRING] = 2, [RESOURCE_TIME] = 3,
        [RESOURCE_MEMORY] = 4, [RESOURCE_BOOL] = 5,   [RESOURCE_CSTRING] = 6,
        [RESOURCE_HOST] = 7,   [RESOURCE_DOUBLE] = 8, [RESOURCE_RESTRING] = 9,
    };

    xml_open_list(xml, tag);
    list_each(asked, resources) {
        const struct resource *resource = site_resource(view->site, asked->name);
        enum resource_type type = resource ? resource->type : RESOURCE_STRING;
        double number;
        resource_parse(type, text_or(asked->value, "true"), &number);
        xml_open(xml, item_tag_of(view, list, "qstat_l_requests"));
        xml_text(xml, "CE_name", asked->name);
        xml_number(xml, "CE_valtype", type_numbers[type]);
        xml_text(xml, "CE_stringval", sge_resource_value(view->site, asked));
        xml_real(xml, "CE_doubleval", fmin(number, DBL_MAX), DECIMALS);
        xml_number(xml, "CE_relop", 0);
        xml_number(xml, "CE_consumable", resource ? resource->consumable : CONSUMABLE_NO);
        xml_number(xml, "CE_dominant", 0);
        xml_real(xml, "CE_pj_doubleval", 0, DECIMALS);
        xml_number(xml, "CE_pj_dominant", 0);
        xml_number(xml, "CE_requestable", 0);
        xml_number(xml, "CE_tagged", 0);
        xml_close(xml);
    }
    xml_close(xml);
}

/* ---- Parts of a job ---- */

static void write_addresses(struct xml *xml, const struct job_view *view)
{
    const struct sge_addresses *addresses = &view->details.mail_list;

    xml_open_list(xml, "JB_mail_list");
    list_each(address, addresses) {
        xml_open(xml, item_tag_of(view, LIST_MAIL, view->details.names_recipients ? "mail_list" : "element"));
        xml_text(xml, "MR_user", address->user);
        xml_text(xml, "MR_host", text_or(address->host, ""));
        xml_close(xml);
    }
    xml_close(xml);
}

/* TERM comes with the submitter's surroundings, and the job's own variables follow them. After qalter they
 * lead. */
static struct settings environment_of(const struct job_view *view)
{
    const struct sge_submitter *submitter = &view->details.submitter;
    bool is_altered = view->details.altered_lists & LIST_VARIABLES;
    const struct setting origin[] = {
        {"HOME", submitter->home}, {"LOGNAME", submitter->log_name},
        {"PATH", submitter->path}, {"SHELL", submitter->shell},
        {"TZ", submitter->tz},     {"MAIL", submitter->mail},
        {"HOST", submitter->host}, {"WORKDIR", view->job->request.submit_dir},
    };
    const struct setting *term = list_find(variable, &view->variables, text_equal(variable->name, "TERM"));
    struct settings all = {0};

    list_each(variable, &view->variables)
        if (is_altered)
            list_add(&all, *variable);
    for (const struct setting *fact = origin; fact < origin + COUNT_OF(origin); fact++) {
        if (term && !is_altered && text_equal(fact->name, "HOST"))
            list_add(&all, *term);
        if (fact->value)
            list_add(&all, (struct setting){text_format("__SGE_PREFIX__O_%s", fact->name), fact->value});
    }
    list_each(variable, &view->variables)
        if (!is_altered && variable != term)
            list_add(&all, *variable);
    return all;
}

static void write_usage(struct xml *xml, const char *name, double value)
{
    xml_open(xml, "scaled");
    xml_text(xml, "UA_name", name);
    xml_real(xml, "UA_value", value, DECIMALS);
    xml_close(xml);
}

static void write_task(struct xml *xml, struct engine *engine, const struct job *row)
{
    bool runs = job_holds_resources(row);

    xml_open(xml, "ulong_sublist");
    xml_number(xml, "JAT_status", runs ? STATUS_RUNNING : 0);
    xml_number(xml, "JAT_task_number", sge_task_number(row));
    if (runs) {
        struct sge_usage usage = sge_usage_of(row);
        xml_open(xml, "JAT_scaled_usage_list");
        write_usage(xml, "cpu", usage.cpu);
        write_usage(xml, "mem", usage.memory);
        write_usage(xml, "io", usage.io / SGE_GIGABYTE);
        write_usage(xml, "iow", 0);
        write_usage(xml, "vmem", usage.vmem);
        write_usage(xml, "maxvmem", usage.max_vmem);
        xml_close(xml);
    }
    if (row->holds & HOLD_ERROR) {
        xml_open(xml, "JAT_message_list");
        xml_open(xml, "ulong_sublist");
        xml_number(xml, "QIM_type", 1);
        xml_text(xml, "QIM_message", row->error_text);
        xml_close(xml);
        xml_close(xml);
    }
    xml_number(xml, "JAT_start_time", runs ? row->start_time : 0);
    xml_real(xml, "JAT_ntix", sge_normalized_tickets(engine, row), DECIMALS);
    xml_close(xml);
}

static int64_t number_at(const struct strings *fields, size_t index)
{
    int64_t number;
    return index < fields->count && text_to_number(fields->items[index], &number) ? number : 0;
}

/* From "set linear:COUNT[:SOCKET,CORE]", "env striding:COUNT:STEP[:SOCKET,CORE]" or "pe explicit:...". */
static void write_binding(struct xml *xml, const struct job_view *view)
{
    const char *binding = view->details.binding;
    struct strings fields = strings_split(text_or(binding, "none no_job_binding"), " :,");
    const char *instance = fields.items[0], *strategy = fields.items[1];
    bool strides = text_equal(strategy, "striding"), counts = strides || text_equal(strategy, "linear");
    size_t first_core = strides ? 4 : 3;

    xml_open(xml, "JB_binding");
    xml_open(xml, item_tag_of(view, LIST_BINDING, binding ? "binding" : "element"));
    xml_text(xml, "BN_strategy",
             counts && fields.count <= first_core ? text_format("%s_automatic", strategy) : strategy);
    xml_number(xml, "BN_type",
               !binding                      ? 0
               : text_equal(instance, "pe")  ? 1
               : text_equal(instance, "env") ? 2
                                             : 3);
    xml_number(xml, "BN_parameter_n",
               !counts                             ? 0
               : text_ends_with(binding, ":slots") ? INT32_MAX
                                                   : number_at(&fields, 2));
    xml_number(xml, "BN_parameter_socket_offset", counts ? number_at(&fields, first_core) : 0);
    xml_number(xml, "BN_parameter_core_offset", counts ? number_at(&fields, first_core + 1) : 0);
    xml_number(xml, "BN_parameter_striding_step_size", strides ? number_at(&fields, 3) : 0);
    if (!counts)
        xml_text(xml, "BN_parameter_explicit",
                 binding ? binding + strlen(instance) + 1 : "no_explicit_binding");
    xml_close(xml);
    xml_close(xml);
}

static void write_request(struct xml *xml, const struct job_view *view)
{
    const struct request *request = &view->job->request;
    const struct sge_details *details = &view->details;
    struct settings environment = environment_of(view);
    long long id = job_family(view->job);

    xml_number(xml, "JB_job_number", id);
    xml_number(xml, "JB_ar", 0);
    xml_text(xml, "JB_exec_file", text_format("job_scripts/%lld", id));
    xml_number(xml, "JB_submission_time", view->job->submit_time);
    xml_text(xml, "JB_owner", request->user);
    xml_number(xml, "JB_uid", user_id(request->user));
    xml_text(xml, "JB_group", user_group(request->user));
    xml_number(xml, "JB_gid", user_group_id(request->user));
    xml_text(xml, "JB_account", text_or(details->account, "sge"));
    xml_truth(xml, "JB_merge_stderr", details->merge);
    write_addresses(xml, view);
    xml_text(xml, "JB_project", request->account);
    xml_truth(xml, "JB_notify", details->notify);
    xml_text(xml, "JB_job_name", request->name);
    write_paths(xml, view, "JB_stdout_path_list", LIST_STDOUT_PATHS, &details->stdout_paths);
    xml_number(xml, "JB_jobshare", details->job_share);
    write_resources(xml, view, "JB_hard_resource_list", LIST_HARD_RESOURCES, &request->resources);
    write_resources(xml, view, "JB_soft_resource_list", LIST_SOFT_RESOURCES, &request->preferred_resources);
    write_queues(xml, view, "JB_hard_queue_list", LIST_HARD_QUEUES, &request->partitions);
    write_queues(xml, view, "JB_soft_queue_list", LIST_SOFT_QUEUES, &request->preferred_partitions);
    write_paths(xml, view, "JB_shell_list", LIST_SHELLS, &details->shells);
    write_variables(xml, "JB_env_list", item_tag_of(view, LIST_VARIABLES, "job_sublist"), &environment);
    xml_text_list(xml, "JB_job_args", "element", "ST_name", &request->arguments);
    xml_text(xml, "JB_script_file", details->login ? NULL : request->command);
}

static void write_settings(struct xml *xml, const struct job_view *view)
{
    static const int restart_numbers[] = {[CHOICE_YES] = 1, [CHOICE_NO] = 2};
    const struct request *request = &view->job->request;
    const struct sge_details *details = &view->details;
    struct range tasks = details->task_range.first ? details->task_range : (struct range){1, 1, 1};
    unsigned mail = request->mail_events;

    write_variables(xml, "JB_context", "context_list", &details->context);
    xml_text(xml, "JB_cwd", details->cwd);
    write_paths(xml, view, "JB_stderr_path_list", LIST_STDERR_PATHS, &details->stderr_paths);
    xml_text_list(xml, "JB_jid_predecessor_list", "job_predecessors", "JRE_job_number", &view->predecessors);
    xml_text_list(xml, "JB_ja_ad_predecessor_list", "job_predecessors_ad", "JRE_job_number",
                  &view->array_predecessors);
    write_asked_jobs(xml, view, "JB_jid_request_list", LIST_HOLD_JIDS, &details->hold_jids);
    write_asked_jobs(xml, view, "JB_ja_ad_request_list", LIST_HOLD_JIDS_AD, &details->hold_jids_ad);
    xml_text_list(xml, "JB_jid_successor_list", "ulong_sublist", "JRE_job_number", &view->successors);
    xml_text_list(xml, "JB_ja_ad_successor_list", "ulong_sublist", "JRE_job_number", &view->array_successors);
    xml_number(xml, "JB_deadline", details->deadline);
    xml_number(xml, "JB_execution_time", (int32_t)request->begin); /* it wraps round in 2038 */
    xml_text(xml, "JB_checkpoint_name", request->checkpoint_env);
    xml_number(xml, "JB_checkpoint_attr", request->checkpoint_env ? 6 : details->checkpoint_when ? 8 : 0);
    xml_number(xml, "JB_checkpoint_interval", details->checkpoint_interval);
    xml_text(xml, "JB_directive_prefix", details->directive_prefix);
    xml_truth(xml, "JB_reserve", details->reserve);
    xml_number(xml, "JB_mail_options",
               (mail & MAIL_FAIL ? MAIL_AT_ABORT : 0) | (mail & MAIL_BEGIN ? MAIL_AT_BEGINNING : 0) |
                   (mail & MAIL_END ? MAIL_AT_EXIT : 0) | (mail & MAIL_SUSPEND ? MAIL_AT_SUSPENSION : 0));
    write_paths(xml, view, "JB_stdin_path_list", LIST_STDIN_PATHS, &details->stdin_paths);
    xml_number(xml, "JB_priority", BASE_PRIORITY - request->nice);
    xml_number(xml, "JB_restart", restart_numbers[request->requeue]);
    xml_number(xml, "JB_verify", 0);
    write_queues(xml, view, "JB_master_hard_queue_list", LIST_MASTER_QUEUES, &request->leader_partitions);
    xml_number(xml, "JB_script_size", 0);
    xml_text(xml, "JB_pe", request->parallel_env);
    write_ranges(xml, "JB_pe_range", item_tag_of(view, LIST_SLOT_RANGES, "ranges"), &details->slot_ranges);
    write_asked_jobs(xml, view, "JB_jid_request_list", LIST_HOLD_JIDS,
                     &details->hold_jids); /* Grid Engine repeats it */
    xml_number(xml, "JB_verify_suitable_queues", details->validation);
    xml_number(xml, "JB_soft_wallclock_gmt", 0);
    xml_number(xml, "JB_hard_wallclock_gmt", 0);
    xml_number(xml, "JB_override_tickets", details->override_tickets);
    xml_number(xml, "JB_version", details->version);
    write_ranges(xml, "JB_ja_structure", "task_id_range", &(struct ranges){&tasks, 1});
    xml_number(xml, "JB_type",
               (details->immediate ? TYPE_IMMEDIATE : 0) |
                   (details->login == LOGIN_QLOGIN ? TYPE_QLOGIN : 0) |
                   (details->login == LOGIN_QRSH ? TYPE_QRLOGIN : 0) | (details->binary ? TYPE_BINARY : 0) |
                   (details->task_range.first ? TYPE_ARRAY : 0) | (details->no_shell ? TYPE_NO_SHELL : 0));
    write_binding(xml, view);
    xml_number(xml, "JB_ja_task_concurrency", request->throttle);
    xml_real(xml, "JB_nurg", sge_is_considered(view->job) ? 0.5 : 0, DECIMALS);
}

void job_views_print_xml(FILE *out, struct engine *engine, const struct job_views *views)
{
    struct xml xml = {out};
    struct job_notes notes = {0};

    xml_begin(&xml, "detailed_job_info", "detailed_job_info");
    xml_open(&xml, "djob_info");
    list_each(view, views) {
        xml_open(&xml, "element");
        write_request(&xml, view);
        xml_open_list(&xml, "JB_ja_tasks");
        list_each(row, &view->rows)
            if (sge_has_started(*row))
                write_task(&xml, engine, *row);
        xml_close(&xml);
        write_settings(&xml, view);
        xml_close(&xml);
        job_notes_add(&notes, job_family(view->job), &view->messages);
    }
    xml_close(&xml);
    xml_open(&xml, "messages");
    scheduling_write_xml(&xml, engine, &notes);
    xml_close(&xml);
    xml_close(&xml);
}
