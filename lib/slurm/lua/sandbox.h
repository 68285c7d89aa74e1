/* Runs one of a site's Lua scripts, with no files, processes or network, and with limits on steps, memory and
 * processor time. */
#ifndef SLURM_LUA_SANDBOX_H
#define SLURM_LUA_SANDBOX_H

#include <lauxlib.h>
#include <lua.h>
#include <setjmp.h>

#include "site/site.h"

enum script_end {
    SCRIPT_RETURNED,
    SCRIPT_BROKE,   /* with an error that it would have under Slurm too */
    SCRIPT_STOPPED, /* by a limit, or for want of something that it is denied: Slurm's answer is unknown */
};

/* In the script, or in one of its modules */
struct script_place {
    const char *path;
    int line; /* or 0 */
};

struct sandbox {
    const struct companion *script;
    const struct companion *files; /* all of the site's: its scripts, and their modules */
    size_t file_count;
    const char *cluster_name;
    int64_t now;
    void *plugin; /* for its callbacks */
    /* Gets print(), and the log functions with their level. */
    void (*log)(struct sandbox *sandbox, int level, const char *text);

    /* Of the last sandbox_run(), each with its file and line */
    const char *error;
    const char *denial; /* the first thing that the script was denied, or NULL */

    /* The sandbox's own */
    lua_State *state;
    struct block *blocks;
    size_t memory;
    int64_t steps;
    struct script_place place; /* the last that it reached */
    uint64_t random;
    sigjmp_buf exit;
};

enum { LOG_PRINT = -3, LOG_STDERR = -2, LOG_ERROR = -1, LOG_INFO = 0 };

/* Calls `function`, which may use all of Lua's interface. The script's globals last until sandbox_close(), or
 * until a limit is passed. */
enum script_end sandbox_run(struct sandbox *sandbox, lua_CFunction function);
void sandbox_close(struct sandbox *sandbox);
/* "PATH:LINE" */
const char *script_place_text(struct script_place place);
/* Runs `function` and closes. Gives what stopped it, or NULL. */
const char *sandbox_try(struct sandbox *sandbox, lua_CFunction function);

/* ---- Inside sandbox_run() ---- */

/* Every callback begins with this. */
struct sandbox *sandbox_of(lua_State *state);
/* The site's file of that name, or NULL. A function's `short_src` is the name of its file. */
const struct companion *sandbox_file(const struct sandbox *sandbox, const char *name);
/* Pushes its top level, as a function. */
void sandbox_compile(lua_State *state, const struct companion *file);
/* Runs the script's top level. `functions`, with blanks between, are those that it must define. */
void sandbox_load(lua_State *state, const char *functions);
/* The line that is running. */
struct script_place sandbox_place(lua_State *state);
/* Counts memory that a callback takes from the pool against the limit. */
void sandbox_charge(lua_State *state, size_t size);
/* A copy of an argument in the pool, counted likewise. */
const char *sandbox_keep_text(lua_State *state, int index);
/* Around a callback's long work, which is not the script's fault and must not be cut short. */
void sandbox_pause(void);
void sandbox_resume(void);

/* ---- library.c: what is left of Lua's standard library ---- */

void library_open(lua_State *state);

/* ---- lua51.c: Debian links Slurm with Lua 5.1, so 5.4 is made to read a script as that does ---- */

void lua51_open(lua_State *state);
/* As luaL_loadbufferx(), for text only. */
int lua51_load(lua_State *state, const char *text, size_t length, const char *name);
/* Replaces a number at that index with its text, in which a whole number has no ".0". */
void lua51_spell_number(lua_State *state, int index);
/* string.format */
int lua51_format(lua_State *state);

/* ---- slurm_table.c ---- */

/* Makes the global `slurm` with what both plugins have, and leaves it on the stack. */
void slurm_table_open(lua_State *state);
void slurm_push_number(lua_State *state, uint64_t number);
/* Whether a function's result, on top of the stack, is a number. `code` is 0 if not. */
bool slurm_read_result(lua_State *state, int *code);
/* An empty table whose fields come from C. The functions, of which `set` may be NULL, have `subject` as their
 * upvalue. */
void slurm_push_proxy(lua_State *state, lua_CFunction get, lua_CFunction set, const void *subject);
void *slurm_proxy_subject(lua_State *state);

#endif
