/* The table `slurm`: the constants and functions that both plugins give a script. */
#include <limits.h>

#include "slurm/lua/constants.h"
#include "slurm/lua/error_codes.h"
#include "slurm/lua/sandbox.h"

static const struct constant {
    const char *name;
    uint64_t value;
} constants[] = {
    {"ALLOC_SID_ADMIN_HOLD", 1},
    {"ALLOC_SID_USER_HOLD", 2},
    {"GRES_ALLOW_TASK_SHARING", FLAG_ALLOW_TASK_SHARING},
    {"GRES_DISABLE_BIND", FLAG_DISABLE_BINDING},
    {"GRES_ENFORCE_BIND", FLAG_ENFORCE_BINDING},
    {"GRES_MULT_TASKS_PER_SHARING", FLAG_MULTIPLE_TASKS_PER_SHARING},
    {"GRES_ONE_TASK_PER_SHARING", FLAG_ONE_TASK_PER_SHARING},
    {"INFINITE", INFINITE},
    {"INFINITE64", UINT64_MAX},
    {"JOB_SHARED_MCS", SHARED_MCS},
    {"JOB_SHARED_NONE", SHARED_NONE},
    {"JOB_SHARED_OK", SHARED_OK},
    {"JOB_SHARED_USER", SHARED_USER},
    {"KILL_INV_DEP", FLAG_KILL_INVALID},
    {"MEM_PER_CPU", MEM_PER_CPU},
    {"NICE_OFFSET", NICE_OFFSET},
    {"NO_KILL_INV_DEP", FLAG_KEEP_INVALID},
    {"NO_VAL", NO_VAL},
    {"NO_VAL16", NO_VAL16},
    {"NO_VAL64", NO_VAL64},
    {"NO_VAL8", 254},
    {"SHARED_FORCE", SHARED_FORCE},
    {"SPREAD_JOB", FLAG_SPREAD},
    {"STEPMGR_ENABLED", FLAG_STEP_MANAGER},
    {"USE_MIN_NODES", FLAG_FEWEST_NODES},
};

/* Slurm's numbers are all floats. Here the small ones are integers, which print alike in every release of
 * Lua; the large ones, such as NO_VAL, stay floats so that their products do not wrap round. */
void slurm_push_number(lua_State *state, uint64_t number)
{
    if (number < NO_VAL)
        lua_pushinteger(state, (lua_Integer)number);
    else
        lua_pushnumber(state, (lua_Number)number);
}

bool slurm_read_result(lua_State *state, int *code)
{
    lua_Number number = lua_tonumber(state, -1);

    *code = number > INT_MIN && number < INT_MAX ? (int)number : INT_MIN;
    return lua_isnumber(state, -1);
}

void slurm_push_proxy(lua_State *state, lua_CFunction get, lua_CFunction set, const void *subject)
{
    const luaL_Reg methods[] = {{"__index", get}, {set ? "__newindex" : NULL, set}, {0}};

    lua_newtable(state);
    lua_newtable(state);
    lua_pushlightuserdata(state, (void *)subject);
    luaL_setfuncs(state, methods, 1);
    lua_setmetatable(state, -2);
}

void *slurm_proxy_subject(lua_State *state)
{
    return lua_touserdata(state, lua_upvalueindex(1));
}

/* ---- Functions ---- */

static int log_top(lua_State *state, int level)
{
    struct sandbox *sandbox = sandbox_of(state);

    sandbox->log(sandbox, level, sandbox_keep_text(state, -1));
    return 0;
}

static int log_formatted(lua_State *state)
{
    lua51_format(state);
    return log_top(state, (int)lua_tointeger(state, lua_upvalueindex(1)));
}

static int log_at_level(lua_State *state)
{
    lua_Number level = lua_tonumber(state, 1);

    return log_top(state, level >= 1 && level < CHAR_MAX ? (int)level : LOG_INFO);
}

static int log_error(lua_State *state)
{
    return log_top(state, LOG_ERROR);
}

static int minutes_in(lua_State *state)
{
    int64_t seconds = 0;
    bool is_time = duration_parse_clock(sandbox_keep_text(state, 1), &seconds);

    lua_pushinteger(state, !is_time ? -2 : seconds == UNLIMITED ? -1 : divide_up(seconds, MINUTE));
    return 1;
}

void slurm_table_open(lua_State *state)
{
    static const char *const logs[] = {"log_error",  "log_info",   "log_verbose", "log_debug",
                                       "log_debug2", "log_debug3", "log_debug4"};
    static const luaL_Reg functions[] = {
        {"error", log_error}, {"log", log_at_level}, {"time_str2mins", minutes_in}, {0}};
    enum { ROOM = 360 };

    lua_createtable(state, 0, ROOM);
    luaL_setfuncs(state, functions, 0);
    for (size_t i = 0; i < COUNT_OF(logs); i++) {
        lua_pushinteger(state, LOG_ERROR + (int)i);
        lua_pushcclosure(state, log_formatted, 1);
        lua_setfield(state, -2, logs[i]);
    }
    for (size_t i = 0; i < COUNT_OF(constants); i++) {
        slurm_push_number(state, constants[i].value);
        lua_setfield(state, -2, constants[i].name);
    }
    for (const struct mail_bit *bit = mail_bits; bit->event; bit++)
        if (bit->name) {
            lua_pushinteger(state, bit->value);
            lua_setfield(state, -2, bit->name);
        }
    for (const struct error_code *row = error_codes; row->name; row++) {
        lua_pushinteger(state, row->code);
        lua_setfield(state, -2, row->name);
    }
    lua_pushstring(state, sandbox_of(state)->cluster_name);
    lua_setfield(state, -2, "CLUSTER_NAME");
    lua_pushvalue(state, -1);
    lua_setglobal(state, "slurm");
}
