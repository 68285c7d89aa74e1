/* cli_filter.lua, which runs inside sbatch, salloc and srun. As in Slurm, a function that breaks is reported,
 * and the command goes on. */
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/json.h"
#include "base/pool.h"
#include "cluster/clock.h"
#include "site/companions.h"
#include "slurm/lua/cli_options.h"
#include "slurm/lua/plugins.h"
#include "slurm/lua/records.h"

#define FUNCTIONS "slurm_cli_setup_defaults slurm_cli_pre_submit slurm_cli_post_submit"
#define STORE "cli_store"

enum stage { STAGE_DEFAULTS, STAGE_BEFORE, STAGE_AFTER };

static const char *const stage_names[] = {"setup_defaults", "pre_submit", "post_submit"};

struct cli_filter {
    struct sandbox sandbox;

    /* Of the call in hand */
    enum stage stage;
    struct submission *submission; /* NULL while the script is only tried */
    bool is_early;
    int64_t offset, id, step;
    int code;
    bool has_code;
};

static struct cli_filter *filter_of(lua_State *state)
{
    return sandbox_of(state)->plugin;
}

static void log_to_user(struct sandbox *sandbox, int level, const char *text)
{
    static const char *const labels[] = {"", "", "debug:  ", "debug2: ", "debug3: ", "debug4: "};
    const struct cli_filter *filter = sandbox->plugin;
    struct submission *submission = filter->submission;

    if (!submission)
        return;
    /* Only sbatch has heeded --quiet and --verbose by now. */
    bool is_plain = submission->submitter != SUBMITTER_SBATCH && filter->stage != STAGE_AFTER;
    if (level > (is_plain ? 0 : submission->verbosity) || level >= (int)COUNT_OF(labels))
        return;
    if (level < LOG_ERROR)
        submission_note(submission, level == LOG_PRINT ? NOTICE_HELP : NOTICE_BARE, "%s", text);
    else if (level == LOG_ERROR)
        submission_note(submission, NOTICE_ERROR, "lua: %s", text);
    else if (is_plain)
        submission_note(submission, NOTICE_BARE, "%s: lua: %s", submitter_name(submission->submitter), text);
    else
        submission_note(submission, NOTICE_INFO, "%slua: %s", labels[level], text);
}

/* ---- The options ---- */

static int get_option(lua_State *state)
{
    struct cli_filter *filter = filter_of(state);
    struct submission *submission = slurm_proxy_subject(state);
    const char *name = luaL_checkstring(state, 2);
    struct pool *pool = pool_enter();

    if (text_equal(name, "type"))
        lua_pushstring(state, submitter_name(submission->submitter));
    else if (text_equal(name, "argv"))
        records_push_words(state, &submission->command, 1);
    else if (text_equal(name, "spank"))
        lua_newtable(state);
    else
        lua_pushstring(state, cli_option_text(submission, name, filter->sandbox.now));
    pool_leave(pool);
    return 1;
}

/* A bad value is complained of, and left out. */
static int set_option(lua_State *state)
{
    struct cli_filter *filter = filter_of(state);
    struct submission *submission = slurm_proxy_subject(state);
    const struct option_row *row = cli_option_row(submission, luaL_checkstring(state, 2));
    const char *value = sandbox_keep_text(state, 3);
    struct origin origin = {ORIGIN_RULE, sandbox_place(state).line};

    if (!row || filter->is_early)
        return 0;
    if (!submission_apply(submission, &(struct option_use){row, row->value ? value : NULL}, origin)) {
        submission->status = 0;
        submission->failed_row = NULL;
        submission->origin = (struct origin){0};
    }
    return 0;
}

static void add_json_text(struct buf *json, const char *text)
{
    struct buf quoted = {0};

    json_quote(&quoted, text);
    buf_add(json, text_replace(buf_text(&quoted), "/", "\\/"));
}

static void add_json_member(struct buf *json, const char *name, const char *value)
{
    buf_separate(json, ",");
    add_json_text(json, name);
    buf_add_char(json, ':');
    add_json_text(json, value);
}

static int json_of_options(lua_State *state)
{
    struct cli_filter *filter = filter_of(state);
    struct submission *submission = filter->submission;
    struct buf members = {0}, words = {0};

    luaL_checktype(state, 1, LUA_TTABLE);
    if (!submission)
        return 0;
    struct pool *pool = pool_enter();
    for (const struct option_row *row = submission->table; row->name; row++)
        if (submission_given(submission, row->name))
            add_json_member(&members, row->name,
                            text_or(cli_option_text(submission, row->name, filter->sandbox.now), ""));
    list_each(word, &submission->command) {
        buf_separate(&words, ",");
        add_json_text(&words, *word);
    }
    buf_separate(&members, ",");
    lua_pushfstring(state, "{%s\"argv\":[%s]}", buf_text(&members), buf_text(&words));
    pool_leave(pool);
    return 1;
}

/* ---- The rest of the table `slurm` ---- */

static int json_of_environment(lua_State *state)
{
    struct buf members = {0};

    sandbox_of(state);
    struct pool *pool = pool_enter();
    for (char **variable = environ; *variable; variable++) {
        const char *equals = strchr(*variable, '=');
        if (equals && !text_after(*variable, "SLURM_") && !text_after(*variable, "_SLURM_SPANK_OPTION_"))
            add_json_member(&members, text_slice(*variable, (size_t)(equals - *variable)), equals + 1);
    }
    lua_pushfstring(state, "{%s}", buf_text(&members));
    pool_leave(pool);
    return 1;
}

static int store_text(lua_State *state)
{
    luaL_checknumber(state, 1);
    lua51_spell_number(state, 2);
    luaL_checkstring(state, 2);
    luaL_getsubtable(state, LUA_REGISTRYINDEX, STORE);
    lua_pushvalue(state, 2);
    lua_rawseti(state, -2, lua_tointeger(state, 1));
    return 0;
}

static int retrieve_text(lua_State *state)
{
    luaL_checknumber(state, 1);
    luaL_getsubtable(state, LUA_REGISTRYINDEX, STORE);
    lua_rawgeti(state, -1, lua_tointeger(state, 1));
    return 1;
}

/* A command does not know the QoS. */
static int get_qos_priority(lua_State *state)
{
    lua_pushinteger(state, 0);
    return 1;
}

static int get_variable(lua_State *state)
{
    lua_pushstring(state, getenv(luaL_checkstring(state, 1)));
    return 1;
}

static int load_script(lua_State *state)
{
    static const luaL_Reg functions[] = {
        {"cli_retrieve", retrieve_text},        {"cli_store", store_text},
        {"get_qos_priority", get_qos_priority}, {"json_env", json_of_environment},
        {"json_cli_options", json_of_options},  {0}};

    slurm_table_open(state);
    luaL_setfuncs(state, functions, 0);
    lua_getglobal(state, "os");
    lua_pushcfunction(state, get_variable);
    lua_setfield(state, -2, "getenv");
    sandbox_load(state, FUNCTIONS);
    return 0;
}

/* ---- Running it ---- */

static int call_script(lua_State *state)
{
    struct cli_filter *filter = filter_of(state);

    lua_getglobal(state, text_format("slurm_cli_%s", stage_names[filter->stage]));
    if (filter->stage != STAGE_AFTER)
        slurm_push_proxy(state, get_option, set_option, filter->submission);
    if (filter->stage != STAGE_DEFAULTS)
        lua_pushinteger(state, filter->offset);
    if (filter->stage == STAGE_AFTER) {
        lua_pushinteger(state, filter->id);
        slurm_push_number(state, filter->step < 0 ? NO_VAL : (uint64_t)filter->step);
    }
    lua_call(state, lua_gettop(state) - 1, 1);
    filter->has_code = slurm_read_result(state, &filter->code);
    return 0;
}

static bool run(struct cli_filter *filter, enum stage stage, struct submission *submission)
{
    struct sandbox *sandbox = &filter->sandbox;
    const char *function = text_format("cli_filter_p_%s", stage_names[stage]);
    enum script_end end = SCRIPT_STOPPED;

    filter->stage = stage;
    filter->submission = submission;
    filter->code = 0;
    if (sandbox->state) {
        end = sandbox_run(sandbox, call_script);
    } else if (sandbox_run(sandbox, load_script) == SCRIPT_RETURNED) {
        if (sandbox->denial)
            submission_note(submission, NOTICE_ERROR, "cli_filter/lua: %s", sandbox->denial);
        end = sandbox_run(sandbox, call_script);
    }
    if (sandbox->denial)
        submission_note(submission, NOTICE_ERROR, "cli_filter/lua: %s", sandbox->denial);
    else if (sandbox->error)
        submission_note(submission, NOTICE_ERROR, "%s/lua: %s: %s", function, sandbox->script->path,
                        sandbox->error);
    else if (!filter->has_code)
        submission_note(submission, NOTICE_INFO, "cli_filter/lua: %s: %s/lua: %s: non-numeric return code",
                        function, function, sandbox->script->path);
    return stage == STAGE_AFTER || (end != SCRIPT_STOPPED && !filter->code) ||
           submission_fail(submission, STATUS_FAILURE, "cli_filter plugin terminated with error");
}

/* It outlives the site, which each transaction may replace. */
static struct cli_filter *filter_for(const struct site *site, int64_t now)
{
    const struct companion *script = site_companion(site, CLI_FILTER_SCRIPT);

    if (!script)
        return NULL;
    struct cli_filter *filter = pool_new(struct cli_filter);
    size_t count = site->companions.count;
    struct companion *files = pool_array(count, sizeof *files);
    for (size_t i = 0; i < count; i++) {
        const struct companion *file = &site->companions.items[i];
        files[i] = (struct companion){text_copy(file->name), text_copy(file->path), text_copy(file->text)};
    }
    filter->sandbox = (struct sandbox){&files[script - site->companions.items],
                                       files,
                                       count,
                                       text_copy(site->cluster_name),
                                       now,
                                       filter,
                                       log_to_user};
    return filter;
}

struct cli_filter *cli_filter_open(const struct engine *engine)
{
    return engine ? filter_for(engine->site, clock_now(&engine->cluster) / MILLISECONDS) : NULL;
}

bool cli_filter_set_defaults(struct cli_filter *filter, struct submission *submission, bool is_early)
{
    if (!filter)
        return true;
    filter->is_early = is_early;
    return run(filter, STAGE_DEFAULTS, submission);
}

bool cli_filter_before(struct cli_filter *filter, struct submission *submission, int64_t offset)
{
    if (!filter)
        return true;
    filter->offset = offset;
    return run(filter, STAGE_BEFORE, submission);
}

void cli_filter_after(struct cli_filter *filter, struct submission *submission, int64_t offset, int64_t id,
                      int64_t step)
{
    if (!filter)
        return;
    filter->offset = offset;
    filter->id = id;
    filter->step = step;
    run(filter, STAGE_AFTER, submission);
}

void cli_filter_close(struct cli_filter *filter)
{
    if (filter)
        sandbox_close(&filter->sandbox);
}

const char *cli_filter_problem(const struct site *site)
{
    struct cli_filter *filter = filter_for(site, 0);

    return filter ? sandbox_try(&filter->sandbox, load_script) : NULL;
}
