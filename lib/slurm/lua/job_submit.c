/* job_submit.lua. The script works on a description of the request, and what it has changed there is carried
 * over afterwards. As in Slurm, one that breaks has taken the job, with the changes that it had made. */
#include <inttypes.h>
#include <string.h>

#include "base/fail.h"
#include "base/list_search.h"
#include "base/pool.h"
#include "base/users.h"
#include "engine/accounting/associations.h"
#include "site/companions.h"
#include "slurm/lua/error_codes.h"
#include "slurm/lua/plugins.h"
#include "slurm/lua/records.h"
#include "slurm/lua/sizes.h"
#include "slurm/submit/setters.h"
#include "slurm/submit/values.h"

#define FUNCTIONS "slurm_job_submit slurm_job_modify"

struct plugin {
    const struct site *site;
    struct records records; /* with no engine while the script is only tried */
    struct description *description;
    struct script_place *places; /* where each field was last set */
    struct strings *environment; /* or NULL */
    struct strings command;
    const char *user;
    const struct job *job; /* that is modified, or NULL */
    struct script_answer answer;
    int code;
};

static struct plugin *plugin_of(lua_State *state)
{
    return sandbox_of(state)->plugin;
}

static void remark(struct plugin *plugin, struct script_place place, const char *text)
{
    list_add(&plugin->answer.remarks, text_format("%s %s", script_place_text(place), text));
}

/* ---- The job's description ---- */

static int get_variable(lua_State *state)
{
    const struct strings *environment = plugin_of(state)->environment;
    const char *name = luaL_checkstring(state, 2);

    lua_pushstring(state, environment ? env_get(environment, name) : NULL);
    return 1;
}

static int set_variable(lua_State *state)
{
    struct strings *environment = plugin_of(state)->environment;
    const char *name = sandbox_keep_text(state, 2), *value = sandbox_keep_text(state, 3);

    if (environment && *name && !strchr(name, '=')) {
        env_set(environment, name, value);
        remark(plugin_of(state), sandbox_place(state),
               text_format("sets the variable %s to %s", name, value));
    }
    return 0;
}

static const char *default_account(const struct plugin *plugin)
{
    const struct user *user = site_user(plugin->site, plugin->user);

    return user ? user->default_account : NULL;
}

/* Only one that an association names. */
static const char *default_qos(const struct plugin *plugin)
{
    const char *account = description_at(plugin->description, "account")->text;
    struct lineage lineage;

    lineage_find(plugin->site, plugin->user, account ? text_lower(account) : default_account(plugin),
                 description_at(plugin->description, "partition")->text, &lineage);
    for (size_t i = 0; i < lineage.count && lineage.items[0].association->user; i++)
        if (lineage.items[i].association->default_qos)
            return lineage.items[i].association->default_qos;
    return NULL;
}

/* Those that are no row of the table. Pushes nil for an unknown name. */
static void push_derived(lua_State *state, const struct plugin *plugin, const char *name)
{
    struct pool *pool = pool_enter();

    if (text_equal(name, "environment"))
        slurm_push_proxy(state, get_variable, set_variable, NULL);
    else if (text_equal(name, "argc"))
        slurm_push_number(state, plugin->command.count);
    else if (text_equal(name, "argv") && plugin->command.count)
        records_push_words(state, &plugin->command, 0);
    else if (text_equal(name, "cron_job"))
        lua_pushboolean(state, false);
    else
        lua_pushstring(state, text_equal(name, "default_account") ? default_account(plugin)
                              : text_equal(name, "default_qos")   ? default_qos(plugin)
                                                                  : NULL);
    pool_leave(pool);
}

/* min_mem_per_cpu and min_mem_per_node are each nil unless the memory is of their kind. */
static void push_memory(lua_State *state, const char *name, uint64_t memory)
{
    if (memory != NO_VAL64 && text_equal(name, memory & MEM_PER_CPU ? "min_mem_per_cpu" : "min_mem_per_node"))
        slurm_push_number(state, memory & ~MEM_PER_CPU);
    else
        lua_pushnil(state);
}

static int get_field(lua_State *state)
{
    const struct plugin *plugin = plugin_of(state);
    const char *name = luaL_checkstring(state, 2);
    const struct field *field = field_named(name);

    if (!field) {
        push_derived(state, plugin, name);
        return 1;
    }
    struct value value = plugin->description->values[field - script_fields];
    if (field->type == TYPE_TEXT)
        lua_pushstring(state, value.text);
    else if (field->type == TYPE_MEMORY && !text_equal(name, field->name))
        push_memory(state, name, value.number);
    else
        slurm_push_number(state, value.number);
    return 1;
}

/* As Slurm's conversion to the field's width leaves it. */
static uint64_t number_for(const struct field *field, lua_Number number)
{
    static const uint64_t masks[] = {
        [TYPE_16] = UINT16_MAX, [TYPE_32] = UINT32_MAX, [TYPE_MEMORY] = UINT64_MAX, [TYPE_PLAIN] = INT64_MAX};

    if (!(number > (lua_Number)INT64_MIN && number < (lua_Number)UINT64_MAX))
        return 0;
    return (number < 0 ? (uint64_t)(int64_t)number : (uint64_t)number) & masks[field->type];
}

static int set_field(lua_State *state)
{
    const struct plugin *plugin = plugin_of(state);
    const char *name = luaL_checkstring(state, 2);
    const struct field *field = field_named(name);
    struct value value = {0};

    if (!field || field->is_read_only) {
        remark(plugin_of(state), sandbox_place(state),
               text_format("sets %s, which Slurm ignores", sandbox_keep_text(state, 2)));
        return 0;
    }
    if (field->type == TYPE_TEXT) {
        const char *text = sandbox_keep_text(state, 3);
        value.text = !*text ? NULL : text_equal(name, "gres") ? slurm_gres_as_tres(text) : text;
    } else {
        value.number = number_for(field, luaL_checknumber(state, 3));
        value.number |= text_equal(name, "min_mem_per_cpu") ? MEM_PER_CPU : 0;
    }
    plugin->description->values[field - script_fields] = value;
    plugin->places[field - script_fields] = sandbox_place(state);
    return 0;
}

/* ---- The table `slurm` ---- */

static int tell_user(lua_State *state)
{
    struct plugin *plugin = plugin_of(state);
    struct strings lines = strings_split(sandbox_keep_text(state, -1), "\n");

    sandbox_charge(state, lines.count * sizeof(struct notice) * 4);
    list_each(line, &lines)
        list_add(&plugin->answer.messages, *line);
    return 0;
}

static int log_user(lua_State *state)
{
    lua51_format(state);
    return tell_user(state);
}

static int get_qos_priority(lua_State *state)
{
    const struct qos *qos = site_qos(plugin_of(state)->site, text_lower(sandbox_keep_text(state, 1)));

    if (qos)
        lua_pushinteger(state, qos->priority);
    else
        lua_pushnil(state);
    return 1;
}

/* Few scripts read slurm.jobs, so it is made when it is first asked for. */
static int get_jobs(lua_State *state)
{
    struct records *records = &plugin_of(state)->records;

    if (!text_equal(lua_tostring(state, 2), "jobs"))
        return 0;
    if (records->engine)
        records_push_jobs(state, records);
    else
        lua_newtable(state);
    lua_pushvalue(state, -1);
    lua_setfield(state, 1, "jobs");
    return 1;
}

static void log_to_controller(struct sandbox *sandbox, int level, const char *text)
{
    if (level <= LOG_INFO)
        remark(sandbox->plugin, sandbox->place, text_format("logs: %s", text));
}

static int load_script(lua_State *state)
{
    static const luaL_Reg functions[] = {
        {"get_qos_priority", get_qos_priority}, {"log_user", log_user}, {"user_msg", tell_user}, {0}};

    slurm_table_open(state);
    luaL_setfuncs(state, functions, 0);
    records_push_reservations(state, plugin_of(state)->site);
    lua_setfield(state, -2, "reservations");
    lua_newtable(state);
    lua_pushcfunction(state, get_jobs);
    lua_setfield(state, -2, "__index");
    lua_setmetatable(state, -2);
    sandbox_load(state, FUNCTIONS);
    return 0;
}

/* ---- Running it ---- */

static int call_script(lua_State *state)
{
    struct plugin *plugin = plugin_of(state);
    int top = lua_gettop(state);

    lua_getglobal(state, plugin->job ? "slurm_job_modify" : "slurm_job_submit");
    slurm_push_proxy(state, get_field, set_field, NULL);
    if (plugin->job)
        records_push_job(state, &plugin->records, plugin->job);
    records_push_partitions(state, plugin->site, plugin->user);
    slurm_push_number(state, (uint64_t)user_id(plugin->user));
    lua_call(state, lua_gettop(state) - top - 1, 1);
    if (!slurm_read_result(state, &plugin->code))
        list_add(&plugin->answer.remarks, text_format("%s returns no number, which Slurm takes for success",
                                                      sandbox_of(state)->script->path));
    return 0;
}

static struct sandbox sandbox_for(struct plugin *plugin, int64_t now)
{
    const struct site *site = plugin->site;

    return (struct sandbox){site_companion(site, JOB_SUBMIT_SCRIPT),
                            site->companions.items,
                            site->companions.count,
                            site->cluster_name,
                            now,
                            plugin,
                            log_to_controller};
}

/* A controller would not start with a script that does not load, and what one does while loading is over
 * before any job comes. */
static void run(struct plugin *plugin)
{
    struct sandbox sandbox = sandbox_for(plugin, plugin->records.engine->now);
    enum script_end end = SCRIPT_STOPPED;
    const char *denial = NULL;

    plugin->places = pool_array(script_field_count, sizeof *plugin->places);
    if (sandbox_run(&sandbox, load_script) == SCRIPT_RETURNED) {
        plugin->answer = (struct script_answer){0};
        denial = sandbox.denial;
        end = sandbox_run(&sandbox, call_script);
    }
    sandbox_close(&sandbox);
    if (plugin->records.pool)
        pool_free(plugin->records.pool);
    if (end == SCRIPT_STOPPED || plugin->code)
        plugin->answer.refusal = error_code_text(end == SCRIPT_STOPPED ? -1 : plugin->code);
    plugin->answer.trouble = text_or(sandbox.denial, text_or(sandbox.error, denial));
}

const char *job_submit_problem(const struct site *site)
{
    struct plugin plugin = {site};
    struct sandbox sandbox = sandbox_for(&plugin, 0);

    return sandbox.script ? sandbox_try(&sandbox, load_script) : NULL;
}

struct script_answer job_modify_run(struct engine *engine, struct description *changes, const struct job *job,
                                    const char *user)
{
    struct plugin plugin = {engine->site, {engine}, changes, .user = user, .job = job};

    run(&plugin);
    return plugin.answer;
}

static const char *change_text(const struct field *field, struct value old, struct value new)
{
    if (text_equal(field->name, "script"))
        return "changes the script";
    return text_format("changes %s from %s to %s%s", field->name, field_text(field, old),
                       field_text(field, new), field->set ? "" : ", which has no effect here");
}

/* "gpu:2" will not do for "gres/gpu:2". */
static bool names_kinds(const struct slurm_details *details)
{
    const char *const lists[] = {details->tres_per_job, details->tres_per_node, details->tres_per_socket,
                                 details->tres_per_task};

    for (size_t i = 0; i < COUNT_OF(lists); i++) {
        struct strings pieces = strings_split(lists[i], ",");
        if (list_any(piece, &pieces, !text_after(*piece, "gres/") && !text_after(*piece, "cpu")))
            return false;
    }
    return true;
}

/* The controller holds GRES to the rules that the command did, but gives no reasons. */
static const char *gres_objection(struct submission *submission, const struct site *site)
{
    struct submission trial = *submission;

    if (!names_kinds(&submission->details) || !slurm_read_gres(&submission->details, &submission->request))
        return "Invalid Trackable RESource (TRES) specification";
    memset(&trial.notices, 0, sizeof trial.notices);
    return resources_check(&trial, site) ? NULL : trial.notices.items[trial.notices.count - 1].text;
}

/* Gives Slurm's words if the resources that the script leaves make no sense. */
static const char *carry_over(struct plugin *plugin, const struct description *before,
                              struct submission *submission)
{
    const struct description *after = plugin->description;
    struct request *request = &submission->request;
    bool changes_gres = false;

    for (const struct field *field = script_fields; field->name; field++) {
        size_t row = (size_t)(field - script_fields);
        if (!description_differs(before, after, field))
            continue;
        if (field->set)
            field->set(field, submission, after->values[row]);
        for (int aspect = 0; aspect < ASPECT_COUNT; aspect++)
            if (field->aspects >> aspect & 1)
                request->origins[aspect] = (struct origin){ORIGIN_RULE, plugin->places[row].line};
        changes_gres |=
            field->aspects >> ASPECT_GPUS & 1 || text_is_among(field->name, "cpus_per_tres mem_per_tres");
        remark(plugin, plugin->places[row], change_text(field, before->values[row], after->values[row]));
    }
    sizes_follow_changes(before, after, request);
    if (request->max_nodes && request->max_nodes < request->min_nodes)
        return "Node count specification invalid";
    return changes_gres ? gres_objection(submission, plugin->site) : NULL;
}

struct script_answer job_submit_run(struct engine *engine, struct submission *submission,
                                    struct strings *environment)
{
    struct description before = description_of(submission), after = description_copy(&before);
    struct plugin plugin = {engine->site,
                            {engine},
                            &after,
                            .environment = environment,
                            submission->command,
                            submission->request.user};

    run(&plugin);
    if (!plugin.answer.refusal)
        plugin.answer.refusal = carry_over(&plugin, &before, submission);
    return plugin.answer;
}

bool job_submit_screen_request(struct engine *engine, struct request *request)
{
    static bool has_complained; /* thousands of jobs may break it alike */
    struct submission submission = {.request = *request, .script = "#!/bin/sh\n"};

    if (!site_companion(engine->site, JOB_SUBMIT_SCRIPT))
        return true;
    submission.details.submit_host = engine->site->login_host;
    submission.details.tres_per_node =
        list_join(gres, &request->gres, ",", text_format("gres/%s:%" PRId64, gres->name, gres->count));
    list_add(&submission.command, request->command);
    struct script_answer answer = job_submit_run(engine, &submission, &(struct strings){0});
    if (answer.trouble && !has_complained) {
        complain("job_submit/lua: %s", answer.trouble);
        has_complained = true;
    }
    if (answer.refusal)
        return false;
    *request = submission.request;
    slurm_details_store(request, &submission.details);
    return true;
}
