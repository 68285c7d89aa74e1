/* qstat -j -xml. */
#include <float.h>
#include <math.h>
#include <stdio.h>
#include <string.h>

#include "base/users.h"
#include "sge/names.h"
#include "sge/qstat/figures.h"
#include "sge/qstat/job_view.h"
#include "sge/qstat/qstat.h"
#include "site/resources.h"

enum { DECIMALS = 6, BASE_PRIORITY = 1024, STATUS_RUNNING = 128 };
enum { TYPE_IMMEDIATE = 1, TYPE_BINARY = 64, TYPE_ARRAY = 128, TYPE_NO_SHELL = 256 };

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

static void open_list(struct xml *xml, const char *tag, size_t count)
{
    if (count)
        xml_open(xml, tag);
}

static void close_list(struct xml *xml, size_t count)
{
    if (count)
        xml_close(xml);
}

static void write_texts(struct xml *xml, const char *tag, const char *item_tag, const char *field,
                        const struct strings *texts)
{
    open_list(xml, tag, texts->count);
    list_each(text, texts) {
        xml_open(xml, item_tag);
        xml_text(xml, field, *text);
        xml_close(xml);
    }
    close_list(xml, texts->count);
}

static void write_queues(struct xml *xml, const struct job_view *view, const char *tag, enum sge_list list,
                         const struct strings *queues)
{
    write_texts(xml, tag, item_tag_of(view, list, "destin_ident_list"), "QR_name", queues);
}

static void write_ids(struct xml *xml, const char *tag, const char *item_tag, const struct numbers *ids)
{
    struct strings texts = strings_split(sge_join_numbers(ids, ","), ",");
    write_texts(xml, tag, item_tag, "JRE_job_number", &texts);
}

static void write_asked_jobs(struct xml *xml, const struct job_view *view, const char *tag,
                             enum sge_list list, const struct strings *names)
{
    open_list(xml, tag, names->count);
    list_each(name, names) {
        xml_open(xml, item_tag_of(view, list, "element"));
        xml_number(xml, "JRE_job_number", 0);
        xml_text(xml, "JRE_job_name", list == LIST_HOLD_JIDS ? *name : NULL);
        xml_close(xml);
    }
    close_list(xml, names->count);
}

static void write_paths(struct xml *xml, const struct job_view *view, const char *tag, enum sge_list list,
                        const struct sge_paths *paths)
{
    open_list(xml, tag, paths->count);
    list_each(path, paths) {
        xml_open(xml, item_tag_of(view, list, "path_list"));
        xml_text(xml, "PN_path", path->path);
        xml_text(xml, "PN_host", text_or(path->host, ""));
        xml_text(xml, "PN_file_host", "");
        xml_truth(xml, "PN_file_staging", false);
        xml_close(xml);
    }
    close_list(xml, paths->count);
}

static void write_variables(struct xml *xml, const char *tag, const char *item_tag,
                            const struct settings *variables)
{
    open_list(xml, tag, variables->count);
    list_each(variable, variables) {
        xml_open(xml, item_tag);
        xml_text(xml, "VA_variable", variable->name);
        xml_text(xml, "VA_value", variable->value);
        xml_close(xml);
    }
    close_list(xml, variables->count);
}

static void write_ranges(struct xml *xml, const char *tag, const char *item_tag, const struct ranges *ranges)
{
    open_list(xml, tag, ranges->count);
    list_each(range, ranges) {
        xml_open(xml, item_tag);
        xml_number(xml, "RN_min", range->first);
        xml_number(xml, "RN_max", range->last);
        xml_number(xml, "RN_step", range->step);
        xml_close(xml);
    }
    close_list(xml, ranges->count);
}

static void write_resource(struct xml *xml, const char *tag, const struct site *site,
                           const struct setting *asked)
{
    static const int type_numbers[] = {
        [RESOURCE_INT] = 1,    [RESOURCE_STRING] = 2, [RESOURCE_TIME] = 3,
        [RESOURCE_MEMORY] = 4, [RESOURCE_BOOL] = 5,   [RESOURCE_CSTRING] = 6,
        [RESOURCE_HOST] = 7,   [RESOURCE_DOUBLE] = 8, [RESOURCE_RESTRING] = 9,
    };
    const struct resource *resource = site_resource(site, asked->name);
    enum resource_type type = resource ? resource->type : RESOURCE_STRING;
    double number;

    resource_parse(type, text_or(asked->value, "true"), &number);
    xml_open(xml, tag);
    xml_text(xml, "CE_name", asked->name);
    xml_number(xml, "CE_valtype", type_numbers[type]);
    xml_text(xml, "CE_stringval", sge_resource_value(site, asked));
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

static void write_resources(struct xml *xml, const struct job_view *view, const char *tag, enum sge_list list,
                            const struct settings *resources)
{
    open_list(xml, tag, resources->count);
    list_each(asked, resources)
        write_resource(xml, item_tag_of(view, list, "qstat_l_requests"), view->site, asked);
    close_list(xml, resources->count);
}

/* ---- Parts of a job ---- */

static void write_addresses(struct xml *xml, const struct job_view *view)
{
    const struct sge_addresses *addresses = &view->details.mail_list;

    open_list(xml, "JB_mail_list", addresses->count);
    list_each(address, addresses) {
        xml_open(xml, item_tag_of(view, LIST_MAIL, view->details.names_recipients ? "mail_list" : "element"));
        xml_text(xml, "MR_user", address->user);
        xml_text(xml, "MR_host", text_or(address->host, ""));
        xml_close(xml);
    }
    close_list(xml, addresses->count);
}

static void add_origin(struct settings *variables, const char *name, const char *value)
{
    if (value)
        list_add(variables, (struct setting){text_format("__SGE_PREFIX__O_%s", name), value});
}

/* TERM comes with the submitter's surroundings, and the job's own variables follow them. After qalter they
 * lead. */
static struct settings environment_of(const struct job_view *view)
{
    const struct sge_submitter *submitter = &view->details.submitter;
    bool is_altered = view->details.altered_lists & LIST_VARIABLES;
    struct settings all = {0};

    list_each(variable, &view->variables)
        if (is_altered)
            list_add(&all, *variable);
    add_origin(&all, "HOME", submitter->home);
    add_origin(&all, "LOGNAME", submitter->log_name);
    add_origin(&all, "PATH", submitter->path);
    add_origin(&all, "SHELL", submitter->shell);
    add_origin(&all, "TZ", submitter->tz);
    add_origin(&all, "MAIL", submitter->mail);
    list_each(variable, &view->variables)
        if (!is_altered && text_equal(variable->name, "TERM"))
            list_add(&all, *variable);
    add_origin(&all, "HOST", submitter->host);
    add_origin(&all, "WORKDIR", view->job->request.submit_dir);
    list_each(variable, &view->variables)
        if (!is_altered && !text_equal(variable->name, "TERM"))
            list_add(&all, *variable);
    return all;
}

static void write_usage(struct xml *xml, const struct job *row)
{
    struct sge_usage usage = sge_usage_of(row);
    const struct {
        const char *name;
        double value;
    } figures[] = {{"cpu", usage.cpu}, {"mem", usage.memory}, {"io", usage.io / SGE_GIGABYTE},
                   {"iow", 0},         {"vmem", usage.vmem},  {"maxvmem", usage.max_vmem}};

    xml_open(xml, "JAT_scaled_usage_list");
    for (size_t i = 0; i < COUNT_OF(figures); i++) {
        xml_open(xml, "scaled");
        xml_text(xml, "UA_name", figures[i].name);
        xml_real(xml, "UA_value", figures[i].value, DECIMALS);
        xml_close(xml);
    }
    xml_close(xml);
}

static void write_task(struct xml *xml, struct engine *engine, const struct job *row)
{
    bool runs = job_holds_resources(row);

    xml_open(xml, "ulong_sublist");
    xml_number(xml, "JAT_status", runs ? STATUS_RUNNING : 0);
    xml_number(xml, "JAT_task_number", job_view_task(row));
    if (runs)
        write_usage(xml, row);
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

/* Only tasks that have been started at some time have an entry. */
static void write_tasks(struct xml *xml, struct engine *engine, const struct job_view *view)
{
    struct jobs started = {0};

    list_each(row, &view->rows)
        if ((*row)->state != JOB_PENDING || (*row)->restarts || (*row)->holds & HOLD_ERROR)
            list_add(&started, *row);
    open_list(xml, "JB_ja_tasks", started.count);
    list_each(row, &started)
        write_task(xml, engine, *row);
    close_list(xml, started.count);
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
    write_texts(xml, "JB_job_args", "element", "ST_name", &request->arguments);
    xml_text(xml, "JB_script_file", request->command);
}

static void write_relations(struct xml *xml, const struct job_view *view)
{
    const struct sge_details *details = &view->details;

    write_variables(xml, "JB_context", "context_list", &details->context);
    xml_text(xml, "JB_cwd", details->cwd);
    write_paths(xml, view, "JB_stderr_path_list", LIST_STDERR_PATHS, &details->stderr_paths);
    write_ids(xml, "JB_jid_predecessor_list", "job_predecessors", &view->predecessors);
    write_ids(xml, "JB_ja_ad_predecessor_list", "job_predecessors_ad", &view->array_predecessors);
    write_asked_jobs(xml, view, "JB_jid_request_list", LIST_HOLD_JIDS, &details->hold_jids);
    write_asked_jobs(xml, view, "JB_ja_ad_request_list", LIST_HOLD_JIDS_AD, &details->hold_jids_ad);
    write_ids(xml, "JB_jid_successor_list", "ulong_sublist", &view->successors);
    write_ids(xml, "JB_ja_ad_successor_list", "ulong_sublist", &view->array_successors);
}

static void write_settings(struct xml *xml, const struct job_view *view)
{
    static const int restart_numbers[] = {[CHOICE_YES] = 1, [CHOICE_NO] = 2};
    const struct request *request = &view->job->request;
    const struct sge_details *details = &view->details;
    struct range tasks = details->task_range.first ? details->task_range : (struct range){1, 1, 1};

    xml_number(xml, "JB_deadline", details->deadline);
    xml_number(xml, "JB_execution_time", (int32_t)request->begin); /* it wraps round in 2038 */
    xml_number(xml, "JB_checkpoint_attr", details->checkpoint_when ? 8 : 0);
    xml_number(xml, "JB_checkpoint_interval", details->checkpoint_interval);
    xml_text(xml, "JB_directive_prefix", details->directive_prefix);
    xml_truth(xml, "JB_reserve", details->reserve);
    xml_number(xml, "JB_mail_options", job_view_mail_bits(view));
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
               (details->immediate ? TYPE_IMMEDIATE : 0) | (details->binary ? TYPE_BINARY : 0) |
                   (details->task_range.first ? TYPE_ARRAY : 0) | (details->no_shell ? TYPE_NO_SHELL : 0));
    write_binding(xml, view);
    xml_number(xml, "JB_ja_task_concurrency", request->throttle);
    xml_real(xml, "JB_nurg", sge_is_considered(view->job) ? 0.5 : 0, DECIMALS);
}

void sge_print_jobs_xml(FILE *out, struct engine *engine, const struct job_views *views)
{
    struct xml xml = {out};
    struct job_notes notes = {0};

    xml_begin(&xml, "detailed_job_info", "detailed_job_info");
    xml_open(&xml, "djob_info");
    list_each(view, views) {
        xml_open(&xml, "element");
        write_request(&xml, view);
        write_tasks(&xml, engine, view);
        write_relations(&xml, view);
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

void sge_print_unknown_jobs_xml(FILE *out, const struct strings *names)
{
    fprintf(out, "%s\n", SGE_XML_DECLARATION "\n<unknown_jobs >");
    list_each(name, names)
        fprintf(out, "    <ST_name>%s</ST_name>\n", xml_escape(*name));
    fputs("</unknown_jobs>\n", out);
}
