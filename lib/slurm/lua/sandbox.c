/* A limit does not raise a Lua error, which the script could catch. It jumps out of the interpreter, whose
 * memory is then freed without running any more of the script, not even a finalizer.
 *
 * Steps are counted by a hook. That sees nothing of one slow call, such as a string pattern, so a timer runs
 * too: its first tick asks the script to stop, and a later one jumps out of whatever has not. */
#include "slurm/lua/sandbox.h"

#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/time.h>

#include "base/pool.h"

enum { MAX_STEPS = 10000000, STEPS_PER_COUNT = 100, MAX_MEGABYTES = 128, MAX_SECONDS = 2 };
enum { GRACE_MICROSECONDS = 100000 };
enum limit_passed { PASSED_STEPS = 1, PASSED_MEMORY, PASSED_TIME };

struct block {
    _Alignas(max_align_t) struct block *next;
    struct block **link; /* that points at it */
};

static struct sandbox *running;
static volatile sig_atomic_t is_late, is_busy;
static struct itimerval time_left;

/* ---- Limits ---- */

static void on_tick(int signal)
{
    (void)signal;
    if (is_late && !is_busy)
        siglongjmp(running->exit, PASSED_TIME);
    is_late = true;
}

void sandbox_pause(void)
{
    setitimer(ITIMER_PROF, &(struct itimerval){0}, &time_left);
}

void sandbox_resume(void)
{
    setitimer(ITIMER_PROF, &time_left, NULL);
}

struct sandbox *sandbox_of(lua_State *state)
{
    (void)state;
    if (is_late)
        siglongjmp(running->exit, PASSED_TIME);
    return running;
}

/* False for a C function, or a text that the script has loaded. */
static bool note_place(lua_State *state, lua_Debug *frame)
{
    const struct companion *file =
        lua_getinfo(state, "Sl", frame) ? sandbox_file(running, frame->short_src) : NULL;

    if (file)
        running->place = (struct script_place){file->path, frame->currentline};
    return file;
}

/* The line is noted as it goes, since the interpreter cannot be asked after a jump out of it. */
static void count_steps(lua_State *state, lua_Debug *event)
{
    struct sandbox *sandbox = sandbox_of(state);

    if (event->event == LUA_HOOKLINE) {
        note_place(state, event);
        return;
    }
    sandbox->steps += STEPS_PER_COUNT;
    if (sandbox->steps > MAX_STEPS)
        siglongjmp(sandbox->exit, PASSED_STEPS);
}

static bool has_room(const struct sandbox *sandbox, size_t size)
{
    return size <= ((size_t)MAX_MEGABYTES << 20) - sandbox->memory;
}

void sandbox_charge(lua_State *state, size_t size)
{
    struct sandbox *sandbox = sandbox_of(state);

    sandbox_place(state);
    if (!has_room(sandbox, size))
        siglongjmp(sandbox->exit, PASSED_MEMORY);
    sandbox->memory += size;
}

const char *sandbox_keep_text(lua_State *state, int index)
{
    enum { BOOKKEEPING = 256, COPIES = 4 };

    lua51_spell_number(state, index);
    const char *text = luaL_checkstring(state, index);
    sandbox_charge(state, BOOKKEEPING + COPIES * strlen(text));
    return text_copy(text);
}

static void link_block(struct sandbox *sandbox, struct block *block)
{
    *block = (struct block){sandbox->blocks, &sandbox->blocks};
    if (block->next)
        block->next->link = &block->next;
    sandbox->blocks = block;
}

static void *allocate(void *context, void *old, size_t old_size, size_t size)
{
    struct sandbox *sandbox = context;
    struct block *block = old ? (struct block *)old - 1 : NULL, *moved = NULL;

    sandbox->memory -= old ? old_size : 0;
    if (!has_room(sandbox, size))
        siglongjmp(sandbox->exit, PASSED_MEMORY);
    sandbox->memory += size;
    is_busy = true;
    if (block && (*block->link = block->next))
        block->next->link = block->link;
    if (size && (moved = realloc(block, sizeof *block + size)))
        link_block(sandbox, moved);
    else
        free(block);
    is_busy = false;
    if (size && !moved)
        siglongjmp(sandbox->exit, PASSED_MEMORY);
    return moved ? moved + 1 : NULL;
}

void sandbox_close(struct sandbox *sandbox)
{
    for (struct block *block = sandbox->blocks, *next; block; block = next) {
        next = block->next;
        free(block);
    }
    sandbox->blocks = NULL;
    sandbox->state = NULL;
    sandbox->memory = 0;
}

/* ---- Errors ---- */

struct script_place sandbox_place(lua_State *state)
{
    enum { MAX_LEVELS = 16 };
    lua_Debug frame;

    for (int level = 0; level < MAX_LEVELS && lua_getstack(state, level, &frame); level++)
        if (note_place(state, &frame))
            break;
    return running->place;
}

const char *script_place_text(struct script_place place)
{
    return place.line > 0 ? text_format("%s:%d", place.path, place.line) : place.path;
}

/* Lua cuts a long path short in its messages, so a file goes by its name until they are shown. */
static const char *located(const struct sandbox *sandbox, const char *text)
{
    size_t length = strcspn(text, ":");
    const struct companion *file = sandbox_file(sandbox, text_slice(text, length));

    if (file)
        return text_format("%s%s", file->path, text + length);
    return text_format("%s: %s", script_place_text(sandbox->place), text);
}

static int note_line(lua_State *state)
{
    sandbox_place(state);
    return 1;
}

static const char *limit_text(enum limit_passed limit)
{
    if (limit == PASSED_STEPS)
        return text_format("the script took more than %d steps", MAX_STEPS);
    return limit == PASSED_MEMORY ? text_format("the script took more than %d MB of memory", MAX_MEGABYTES)
                                  : text_format("the script took more than %d seconds", MAX_SECONDS);
}

/* ---- Running ---- */

const struct companion *sandbox_file(const struct sandbox *sandbox, const char *name)
{
    for (size_t i = 0; i < sandbox->file_count; i++)
        if (text_equal(sandbox->files[i].name, name))
            return &sandbox->files[i];
    return NULL;
}

void sandbox_compile(lua_State *state, const struct companion *file)
{
    const char *text = text_without_mark(file->text);

    text += *text == '#' ? strcspn(text, "\n") : 0;
    if (lua51_load(state, text, strlen(text), lua_pushfstring(state, "=%s", file->name)) != LUA_OK)
        lua_error(state);
    lua_remove(state, -2);
}

void sandbox_load(lua_State *state, const char *functions)
{
    struct strings names = strings_split(functions, " ");

    sandbox_compile(state, sandbox_of(state)->script);
    lua_call(state, 0, 0);
    list_each(name, &names) {
        running->place = (struct script_place){running->script->path};
        if (lua_getglobal(state, *name) != LUA_TFUNCTION)
            luaL_error(state, "the function %s is missing; define it, if only to return slurm.SUCCESS",
                       *name);
        lua_pop(state, 1);
    }
}

static enum script_end call(struct sandbox *sandbox, lua_CFunction function)
{
    if (!sandbox->state) {
        sandbox->state = lua_newstate(allocate, sandbox);
        library_open(sandbox->state);
        lua51_open(sandbox->state);
        lua_sethook(sandbox->state, count_steps, LUA_MASKCOUNT | LUA_MASKLINE, STEPS_PER_COUNT);
    }
    lua_State *state = sandbox->state;
    lua_settop(state, 0);
    lua_pushcfunction(state, note_line);
    lua_pushcfunction(state, function);
    if (lua_pcall(state, 0, 0, 1) == LUA_OK)
        return SCRIPT_RETURNED;
    sandbox_pause();
    sandbox->error = located(sandbox, text_or(lua_tostring(state, -1), "an error without a message"));
    return sandbox->denial ? SCRIPT_STOPPED : SCRIPT_BROKE;
}

static enum script_end call_within_limits(struct sandbox *sandbox, lua_CFunction function)
{
    struct pool *pool = pool_current();
    int limit = sigsetjmp(sandbox->exit, true);

    if (!limit) {
        time_left = (struct itimerval){{.tv_usec = GRACE_MICROSECONDS}, {.tv_sec = MAX_SECONDS}};
        sandbox_resume();
        enum script_end end = call(sandbox, function);
        sandbox_pause();
        return end;
    }
    sandbox_pause();
    pool_use(pool);
    sandbox_close(sandbox);
    sandbox->error = located(sandbox, limit_text((enum limit_passed)limit));
    return SCRIPT_STOPPED;
}

enum script_end sandbox_run(struct sandbox *sandbox, lua_CFunction function)
{
    struct sigaction usual;
    sigset_t tick, blocked;

    sandbox->error = sandbox->denial = NULL;
    sandbox->steps = 0;
    sandbox->place = (struct script_place){sandbox->script->path};
    running = sandbox;
    is_late = false;
    sigemptyset(&tick);
    sigaddset(&tick, SIGPROF);
    sigaction(SIGPROF, &(struct sigaction){.sa_handler = on_tick, .sa_flags = SA_RESTART}, &usual);
    sigprocmask(SIG_UNBLOCK, &tick, &blocked);
    enum script_end end = call_within_limits(sandbox, function);
    sigprocmask(SIG_SETMASK, &blocked, NULL);
    sigaction(SIGPROF, &usual, NULL);
    running = NULL;
    return end;
}

const char *sandbox_try(struct sandbox *sandbox, lua_CFunction function)
{
    sandbox_run(sandbox, function);
    sandbox_close(sandbox);
    return sandbox->error ? text_or(sandbox->denial, sandbox->error) : NULL;
}
