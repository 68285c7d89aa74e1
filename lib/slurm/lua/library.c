/* Lua's standard library, less what reaches outside, and with nothing that differs from run to run. */
#include <errno.h>
#include <lualib.h>
#include <stdlib.h>
#include <string.h>

#include "base/random.h"
#include "slurm/lua/sandbox.h"

/* ---- What is denied ---- */

enum answer { ANSWER_NIL, ANSWER_ERROR };

static const struct denied {
    const char *table, *names;
    enum answer answer; /* nil and a message where that is how the function fails */
} denied[] = {
    {"_G", "loadfile", ANSWER_NIL},
    {"_G", "dofile getfenv module setfenv", ANSWER_ERROR},
    {"io", "open popen tmpfile", ANSWER_NIL},
    {"io", "close input lines output read", ANSWER_ERROR},
    {"os", "remove rename", ANSWER_NIL},
    {"os", "execute exit setlocale tmpname", ANSWER_ERROR},
    {"string", "dump", ANSWER_ERROR},
    {"package", "loadlib", ANSWER_NIL},
    {"debug",
     "debug getfenv gethook getlocal getmetatable getregistry getupvalue setfenv sethook setlocal "
     "setmetatable setupvalue",
     ANSWER_ERROR},
};

/* Leaves the message on the stack. */
static void note_denial(lua_State *state, const char *function)
{
    struct sandbox *sandbox = sandbox_of(state);
    const char *what = lua_type(state, 1) == LUA_TSTRING
                           ? lua_pushfstring(state, "%s(\"%s\")", function, lua_tostring(state, 1))
                           : function;
    const char *text =
        lua_pushfstring(state, "%s is not available: here a script has no files, processes or network", what);

    if (!sandbox->denial)
        sandbox->denial = text_format("%s: %s", script_place_text(sandbox_place(state)), text);
}

static int deny(lua_State *state)
{
    note_denial(state, lua_tostring(state, lua_upvalueindex(1)));
    if (lua_tointeger(state, lua_upvalueindex(2)) == ANSWER_ERROR)
        return lua_error(state);
    lua_pushnil(state);
    lua_insert(state, -2);
    lua_pushinteger(state, EACCES);
    return 3;
}

/* Only the modules that were stored with the site, whatever package.path says. */
static int require(lua_State *state)
{
    lua_settop(state, 1);
    const char *name = luaL_checkstring(state, 1);
    luaL_getsubtable(state, LUA_REGISTRYINDEX, LUA_LOADED_TABLE);
    if (lua_getfield(state, 2, name) != LUA_TNIL)
        return 1;
    const char *file = lua_pushfstring(state, "%s.lua", luaL_gsub(state, name, ".", "/"));
    const struct companion *module = sandbox_file(sandbox_of(state), file);
    if (!module) {
        note_denial(state, "require");
        return lua_error(state);
    }
    sandbox_compile(state, module);
    lua_pushvalue(state, 1);
    lua_call(state, 1, 1);
    if (lua_isnil(state, -1) && lua_getfield(state, 2, name) == LUA_TNIL)
        lua_pushboolean(state, true);
    lua_pushvalue(state, -1);
    lua_setfield(state, 2, name);
    return 1;
}

/* ---- Output goes to the plugin's log ---- */

static int log_arguments(lua_State *state, int first, const char *separator)
{
    struct sandbox *sandbox = sandbox_of(state);
    int count = lua_gettop(state);
    luaL_Buffer line;

    luaL_buffinit(state, &line);
    for (int index = first; index <= count; index++) {
        luaL_addstring(&line, index > first ? separator : "");
        lua51_spell_number(state, index);
        luaL_tolstring(state, index, NULL);
        luaL_addvalue(&line);
    }
    luaL_pushresult(&line);
    const char *text = sandbox_keep_text(state, -1);
    /* A piece that is written counts as a line. */
    if (!*separator && text_ends_with(text, "\n"))
        text = text_slice(text, strlen(text) - 1);
    sandbox->log(sandbox, (int)lua_tointeger(state, lua_upvalueindex(1)), text);
    return 0;
}

static int print(lua_State *state)
{
    return log_arguments(state, 1, "\t");
}

/* io.write(...) and io.stderr:write(...) */
static int write_text(lua_State *state)
{
    return log_arguments(state, lua_istable(state, 1) ? 2 : 1, "");
}

static int do_nothing(lua_State *state)
{
    (void)state;
    return 0;
}

static void set_writer(lua_State *state, const char *name, lua_CFunction writer, int level)
{
    lua_pushinteger(state, level);
    lua_pushcclosure(state, writer, 1);
    lua_setfield(state, -2, name);
}

static void open_stream(lua_State *state, int level)
{
    set_writer(state, "write", write_text, level);
    lua_pushcfunction(state, do_nothing);
    lua_setfield(state, -2, "flush");
}

/* ---- The cluster's clock, and the same results every time ---- */

static int call_original(lua_State *state)
{
    return lua_tocfunction(state, lua_upvalueindex(1))(state);
}

static int os_time(lua_State *state)
{
    if (!lua_isnoneornil(state, 1))
        return call_original(state);
    lua_pushinteger(state, sandbox_of(state)->now);
    return 1;
}

static int os_date(lua_State *state)
{
    enum { MAX_FORMAT = 4096 };
    size_t length = 0;

    /* The timer must never have to jump out of strftime(), which holds a lock. */
    luaL_optlstring(state, 1, "", &length);
    luaL_argcheck(state, length <= MAX_FORMAT, 1, "the format is too long");
    lua_Number time = luaL_optnumber(state, 2, (lua_Number)sandbox_of(state)->now);
    lua_settop(state, 1);
    lua_pushnumber(state, __builtin_floor(time));
    return call_original(state);
}

static int os_clock(lua_State *state)
{
    enum { STEPS_PER_SECOND = 100000000 };

    lua_pushnumber(state, (lua_Number)sandbox_of(state)->steps / STEPS_PER_SECOND);
    return 1;
}

/* The controller has none of a user's variables. cli_filter.c puts its own function here. */
static int os_getenv(lua_State *state)
{
    luaL_checkstring(state, 1);
    lua_pushnil(state);
    return 1;
}

static int math_random(lua_State *state)
{
    enum { FRACTIONS = 1 << 30, MAX_BOUND = INT32_MAX };
    uint64_t *random = &sandbox_of(state)->random;
    int count = lua_gettop(state);
    lua_Integer least = count > 1 ? luaL_checkinteger(state, 1) : 1;
    lua_Integer most = count ? luaL_checkinteger(state, count > 1 ? 2 : 1) : 1;

    luaL_argcheck(state, least <= most && least >= -MAX_BOUND && most <= MAX_BOUND, count,
                  "interval is empty");
    if (count)
        lua_pushinteger(state, random_between(random, least, most));
    else
        lua_pushnumber(state, (lua_Number)random_between(random, 0, FRACTIONS - 1) / FRACTIONS);
    return 1;
}

static int math_randomseed(lua_State *state)
{
    lua_Number seed = luaL_optnumber(state, 1, 0);

    memcpy(&sandbox_of(state)->random, &seed, sizeof seed);
    return 0;
}

struct key {
    int type;
    lua_Number number;
    const char *text;
    lua_Integer place;
};

static int compare_keys(const void *first, const void *second)
{
    const struct key *one = first, *other = second;

    if (one->type != other->type)
        return one->type - other->type;
    return one->text ? strcmp(one->text, other->text)
                     : (one->number > other->number) - (one->number < other->number);
}

/* Upvalues: the keys, their order, and how many are done. */
static int next_in_order(lua_State *state)
{
    const struct key *keys = lua_touserdata(state, lua_upvalueindex(2));
    size_t count = lua_rawlen(state, lua_upvalueindex(1));

    luaL_checktype(state, 1, LUA_TTABLE);
    for (size_t done = (size_t)lua_tointeger(state, lua_upvalueindex(3)); done < count; lua_pop(state, 2)) {
        lua_rawgeti(state, lua_upvalueindex(1), keys[done++].place);
        lua_pushinteger(state, (lua_Integer)done);
        lua_replace(state, lua_upvalueindex(3));
        lua_pushvalue(state, -1);
        if (lua_rawget(state, 1) != LUA_TNIL)
            return 2;
    }
    lua_pushnil(state);
    return 1;
}

/* Lua 5.4 hashes texts differently in each run. Here numbers come first, then texts, each in order. */
static int pairs(lua_State *state)
{
    lua_Integer count = 0;

    luaL_checktype(state, 1, LUA_TTABLE);
    lua_settop(state, 1);
    lua_newtable(state);
    for (lua_pushnil(state); lua_next(state, 1);) {
        lua_copy(state, -2, -1);
        lua_rawseti(state, 2, ++count);
    }
    struct key *keys = lua_newuserdatauv(state, (size_t)count * sizeof *keys, 0);
    for (lua_Integer place = 1; place <= count; place++) {
        int type = lua_rawgeti(state, 2, place);
        keys[place - 1] =
            (struct key){type, type == LUA_TBOOLEAN ? lua_toboolean(state, -1) : lua_tonumber(state, -1),
                         type == LUA_TSTRING ? lua_tostring(state, -1) : NULL, place};
        lua_pop(state, 1);
    }
    qsort(keys, (size_t)count, sizeof *keys, compare_keys);
    lua_pushinteger(state, 0);
    lua_pushcclosure(state, next_in_order, 3);
    lua_pushvalue(state, 1);
    lua_pushnil(state);
    return 3;
}

/* ---- The rest ---- */

/* load and loadstring, for text alone. */
static int load(lua_State *state)
{
    size_t length = 0;
    const char *text = luaL_checklstring(state, 1, &length);
    bool has_globals = !lua_isnone(state, 4);

    if (*text == *LUA_SIGNATURE) {
        lua_settop(state, 0);
        note_denial(state, "loading bytecode");
    } else if (lua51_load(state, text, length, luaL_optstring(state, 2, text)) == LUA_OK) {
        if (has_globals) {
            lua_pushvalue(state, 4);
            lua_setupvalue(state, -2, 1);
        }
        return 1;
    }
    lua_pushnil(state);
    lua_insert(state, -2);
    return 2;
}

/* As in Lua 5.1, a table has no finalizer. One would run where steps are not counted. */
static int set_metatable(lua_State *state)
{
    lua_settop(state, 2);
    if (lua_istable(state, 2)) {
        lua_pushliteral(state, "__gc");
        lua_pushnil(state);
        lua_rawset(state, 2);
    }
    return call_original(state);
}

static int traceback(lua_State *state)
{
    luaL_traceback(state, state, lua_tostring(state, 1), 1);
    return 1;
}

/* Where a caller is, by which scripts find their folder and label their logs. The functions themselves stay
 * out of reach. */
static int get_info(lua_State *state)
{
    lua_Debug frame;

    if (!lua_getstack(state, (int)luaL_checkinteger(state, 1), &frame) || !lua_getinfo(state, "Sln", &frame))
        return 0;
    const struct companion *file = sandbox_file(sandbox_of(state), frame.short_src);
    /* Slurm's path always has a folder. */
    const char *path = !file
                           ? frame.short_src
                           : lua_pushfstring(state, "%s%s", strchr(file->path, '/') ? "" : "./", file->path);
    const struct setting texts[] = {{"name", frame.name},
                                    {"short_src", path},
                                    {"what", frame.what},
                                    {"source", file ? lua_pushfstring(state, "@%s", path) : frame.source}};
    lua_newtable(state);
    for (size_t i = 0; i < COUNT_OF(texts); i++) {
        lua_pushstring(state, texts[i].value);
        lua_setfield(state, -2, texts[i].name);
    }
    lua_pushinteger(state, frame.currentline);
    lua_setfield(state, -2, "currentline");
    return 1;
}

static const struct replacement {
    const char *table, *name;
    lua_CFunction function; /* which has the original as its upvalue */
} replacements[] = {
    {"_G", "load", load},
    {"_G", "loadstring", load},
    {"_G", "pairs", pairs},
    {"_G", "require", require},
    {"_G", "setmetatable", set_metatable},
    {"debug", "getinfo", get_info},
    {"debug", "traceback", traceback},
    {"math", "random", math_random},
    {"math", "randomseed", math_randomseed},
    {"os", "clock", os_clock},
    {"os", "date", os_date},
    {"os", "getenv", os_getenv},
    {"os", "time", os_time},
};

static int open_empty(lua_State *state)
{
    lua_newtable(state);
    return 1;
}

static const luaL_Reg libraries[] = {
    {"_G", luaopen_base},    {"coroutine", luaopen_coroutine}, {"debug", open_empty},
    {"io", open_empty},      {"math", luaopen_math},           {"os", luaopen_os},
    {"package", open_empty}, {"string", luaopen_string},       {"table", luaopen_table},
    {"utf8", luaopen_utf8},
};

static void open_output(lua_State *state)
{
    lua_pushglobaltable(state);
    set_writer(state, "print", print, LOG_PRINT);
    lua_getglobal(state, "io");
    open_stream(state, LOG_PRINT);
    lua_newtable(state);
    open_stream(state, LOG_PRINT);
    lua_setfield(state, -2, "stdout");
    lua_newtable(state);
    open_stream(state, LOG_STDERR);
    lua_setfield(state, -2, "stderr");
}

/* Scripts add to the paths before they ask for a module. */
static void open_package(lua_State *state)
{
    lua_getglobal(state, "package");
    luaL_getsubtable(state, LUA_REGISTRYINDEX, LUA_LOADED_TABLE);
    lua_setfield(state, -2, "loaded");
    lua_pushliteral(state, "");
    lua_setfield(state, -2, "path");
    lua_pushliteral(state, "");
    lua_setfield(state, -2, "cpath");
}

void library_open(lua_State *state)
{
    for (size_t i = 0; i < COUNT_OF(libraries); i++, lua_settop(state, 0))
        luaL_requiref(state, libraries[i].name, libraries[i].func, true);
    for (size_t i = 0; i < COUNT_OF(replacements); i++, lua_settop(state, 0)) {
        lua_getglobal(state, replacements[i].table);
        lua_getfield(state, 1, replacements[i].name);
        lua_pushcclosure(state, replacements[i].function, 1);
        lua_setfield(state, 1, replacements[i].name);
    }
    for (const struct denied *row = denied; row < denied + COUNT_OF(denied); row++, lua_settop(state, 0)) {
        struct strings names = strings_split(row->names, " ");
        lua_getglobal(state, row->table);
        list_each(name, &names) {
            lua_pushstring(state,
                           text_equal(row->table, "_G") ? *name : text_format("%s.%s", row->table, *name));
            lua_pushinteger(state, row->answer);
            lua_pushcclosure(state, deny, 2);
            lua_setfield(state, 1, *name);
        }
    }
    open_output(state);
    open_package(state);
    lua_settop(state, 0);
}
