#include "site/hooks.h"

#include <glob.h>
#include <string.h>

#include "base/files.h"
#include "base/list_search.h"
#include "site/companions.h"

/* In the order of enum hook_kind. */
static const char *const hook_keys[] = {"Prolog",          "Epilog",     "PrologSlurmctld",
                                        "EpilogSlurmctld", "TaskProlog", "TaskEpilog",
                                        "SrunProlog",      "SrunEpilog", NULL};

/* In the order in which Slurm shows them. */
static const struct flag_row {
    const char *name;
    enum prolog_flag flag;
    unsigned implied;
} flag_rows[] = {
    {"Alloc", PROLOG_ALLOC},
    {"Contain", PROLOG_CONTAIN, PROLOG_ALLOC},
    {"RunInJob", PROLOG_RUN_IN_JOB, PROLOG_ALLOC | PROLOG_CONTAIN},
    {"DeferBatch", PROLOG_DEFER_BATCH},
    {"NoHold", PROLOG_NO_HOLD, PROLOG_ALLOC},
    {"ForceRequeueOnFail", PROLOG_FORCE_REQUEUE, PROLOG_ALLOC},
    {"Serial", PROLOG_SERIAL},
    {"X11", PROLOG_X11, PROLOG_ALLOC | PROLOG_CONTAIN},
};

static bool parse_flags(const struct key_row *row, const char *value, void *item)
{
    struct strings words = strings_split(value, ", ");
    unsigned flags = 0;

    list_each(word, &words) {
        const struct flag_row *known = table_find(each, flag_rows, text_equal_nocase(each->name, *word));
        if (!known)
            return false;
        flags |= known->flag | known->implied;
    }
    if (flags & PROLOG_NO_HOLD && flags & PROLOG_CONTAIN)
        return false;
    *(unsigned *)key_member(row, item) = flags;
    return true;
}

const struct key_type key_prolog_flags = {
    "a list of Alloc, Contain, DeferBatch, ForceRequeueOnFail, NoHold, RunInJob, Serial and X11, in which "
    "NoHold excludes Contain, RunInJob and X11",
    parse_flags};

const char *hooks_flags_text(const struct hooks *hooks)
{
    struct strings names = {0};

    for (size_t index = 0; index < COUNT_OF(flag_rows); index++)
        if (hooks->flags & flag_rows[index].flag)
            list_add(&names, flag_rows[index].name);
    return names.count ? strings_join(&names, ",") : NULL;
}

/* A choice's first value would not be printed, so the line starts with the path. */
static const struct key_row line_keys[] = {
    {"MockHook", &key_name, offsetof(struct hook, path)},
    {"Kind", &key_choice, offsetof(struct hook, kind), .choices = hook_keys},
    {"Written", &key_text, offsetof(struct hook, written)},
    {0},
};

const struct line_kind hook_line = {.noun = "hook", .keys = line_keys, KEPT_IN(hooks)};

void hooks_note_setting(struct hooks *hooks, const char *key, const char *value, const char *folder)
{
    enum hook_kind kind = 0;

    while (hook_keys[kind] && !text_equal_nocase(key, hook_keys[kind]))
        kind++;
    if (!hook_keys[kind])
        return;
    bool replaces = !folder || !*value || kind >= HOOK_TASK_PROLOG;
    size_t kept = 0;
    list_each(hook, hooks)
        if (hook->kind != kind || !replaces)
            hooks->items[kept++] = *hook;
    hooks->count = kept;
    if (!*value || text_equal_nocase(value, "none") || text_equal(value, "(null)"))
        return;
    const char *path = companion_locate(value, text_or(folder, "."));
    list_add(hooks, (struct hook){kind, value, *path == '/' ? path : path_join(path_current(), path)});
}

const char *hook_key(enum hook_kind kind)
{
    return hook_keys[kind];
}

bool hooks_have(const struct hooks *hooks, enum hook_kind kind)
{
    return hooks->are_run && list_any(hook, hooks, hook->kind == kind);
}

/* From the last name to the first. A pattern may match nothing; a plain name that is missing fails. */
static void add_matches(struct strings *programs, const char *pattern)
{
    struct strings matches = {0};
    glob_t found;

    if (glob(pattern, GLOB_NOSORT, NULL, &found) == 0)
        for (size_t index = 0; index < found.gl_pathc; index++)
            list_add(&matches, text_copy(found.gl_pathv[index]));
    globfree(&found);
    strings_sort(&matches);
    while (matches.count)
        list_add(programs, matches.items[--matches.count]);
}

struct strings hooks_programs(const struct hooks *hooks, enum hook_kind kind)
{
    struct strings programs = {0};

    list_each(hook, hooks) {
        if (!hooks->are_run || hook->kind != kind)
            continue;
        if (kind <= HOOK_EPILOG && strpbrk(text_or(hook->written, hook->path), "*?["))
            add_matches(&programs, hook->path);
        else
            list_add(&programs, hook->path);
    }
    return programs;
}

int64_t hooks_timeout(const struct hooks *hooks, enum hook_kind kind)
{
    bool is_prolog = kind == HOOK_PROLOG || kind == HOOK_CONTROLLER_PROLOG;
    int64_t own = is_prolog ? hooks->prolog_timeout : hooks->epilog_timeout;
    int64_t timeout = own ? own : hooks->timeout;

    return timeout && kind < HOOK_TASK_PROLOG ? timeout : UNLIMITED;
}

struct settings hooks_shown_before(const struct hooks *hooks, const char *next)
{
    static const char *const followers[] = {[HOOK_PROLOG] = "PrologEpilogTimeout",
                                            [HOOK_EPILOG] = "EpilogMsgTime",
                                            [HOOK_CONTROLLER_PROLOG] = "PrologFlags",
                                            [HOOK_CONTROLLER_EPILOG] = "FairShareDampeningFactor"};
    struct settings shown = {0};

    list_each(hook, hooks) {
        if (hook->kind >= COUNT_OF(followers) || !text_equal(followers[hook->kind], next))
            continue;
        const char *name = text_format("%s[%zu]", hook_keys[hook->kind], shown.count);
        list_add(&shown, (struct setting){name, text_or(hook->written, hook->path)});
    }
    return shown;
}
