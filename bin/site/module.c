/* A stand-in for Environment Modules: every module exists, and loading one only notes its name. Its standard
 * output is for the shell function to evaluate, so all that is for people goes to standard error. */
#include <stdlib.h>
#include <string.h>

#include "base/fail.h"
#include "base/list_search.h"
#include "cluster/command.h"

extern const struct command cmd_module;

/* "gcc" also names "gcc/14". */
static bool names_module(const char *name, const char *module)
{
    const char *rest = text_after(module, name);
    return rest && (!*rest || *rest == '/');
}

static bool is_loaded(const struct strings *loaded, const char *name)
{
    return list_any(module, loaded, names_module(name, *module));
}

static bool load(struct strings *loaded, const struct strings *names)
{
    list_each(name, names)
        if (!is_loaded(loaded, *name))
            list_add(loaded, *name);
    return true;
}

static bool unload(struct strings *loaded, const struct strings *names)
{
    list_each(name, names)
        for (size_t index = loaded->count; index-- > 0;)
            if (names_module(*name, loaded->items[index]))
                list_remove(loaded, index);
    return true;
}

/* With one name, it replaces that module's other versions. */
static bool swap(struct strings *loaded, const struct strings *names)
{
    const char *old = names->items[0], *new = names->items[names->count - 1];

    if (names->count == 1)
        old = text_slice(new, strcspn(new, "/"));
    return unload(loaded, &(struct strings){&old, 1}) && load(loaded, &(struct strings){&new, 1});
}

static bool purge(struct strings *loaded, const struct strings *names)
{
    (void)names;
    loaded->count = 0;
    return true;
}

static bool list(struct strings *loaded, const struct strings *names)
{
    (void)names;
    fputs(loaded->count ? "Currently Loaded Modulefiles:\n" : "No Modulefiles Currently Loaded.\n", stderr);
    for (size_t index = 0; index < loaded->count; index++)
        fprintf(stderr, "%2zu) %s\n", index + 1, loaded->items[index]);
    return true;
}

static bool avail(struct strings *loaded, const struct strings *names)
{
    fputs("Any module can be loaded here: mocksched only notes its name.\n", stderr);
    list_each(name, names->count ? names : loaded)
        fprintf(stderr, "%s\n", *name);
    return true;
}

static bool are_loaded(struct strings *loaded, const struct strings *names)
{
    return names->count ? list_any(name, names, is_loaded(loaded, *name)) : loaded->count > 0;
}

static bool help(struct strings *loaded, const struct strings *names)
{
    (void)loaded, (void)names;
    fprintf(stderr, "Usage: module %s\n%s\n", cmd_module.synopsis, cmd_module.notes);
    return true;
}

static const struct action {
    const char *names;
    bool (*run)(struct strings *loaded, const struct strings *names); /* NULL: nothing to do */
    bool needs_names;
} actions[] = {
    {"load add try-load try-add", load, true},
    {"unload rm del remove", unload, true},
    {"switch swap", swap, true},
    {"purge restore reset clear", purge},
    {"list li", list},
    {"avail av spider", avail},
    {"is-loaded", are_loaded},
    {"help", help},
    {"use unuse save show display whatis is-avail refresh reload update", NULL},
};

static const struct action *action_named(const char *name)
{
    for (const struct action *action = actions; action < actions + COUNT_OF(actions); action++) {
        struct strings names = strings_split(action->names, " ");
        if (strings_contain(&names, name))
            return action;
    }
    die("invalid command '%s'", name);
}

static int module_run(const struct strings *words)
{
    struct strings loaded = strings_split(getenv("LOADEDMODULES"), ":"), names = {0};
    const struct action *action = NULL;

    list_each(word, words) {
        if (**word == '-')
            continue;
        if (action)
            list_add(&names, *word);
        else
            action = action_named(*word);
    }
    if (!action)
        action = action_named("help");
    if (action->needs_names && names.count == 0)
        die("no module is named");
    if (action->run && !action->run(&loaded, &names))
        return EXIT_FAILURE;
    if (!strings_contain(words, "--shell"))
        return EXIT_SUCCESS;
    if (loaded.count)
        printf("export LOADEDMODULES=%s\n", text_shell_quote(strings_join(&loaded, ":")));
    else
        puts("unset LOADEDMODULES");
    return EXIT_SUCCESS;
}

static const struct option_row module_options[] = {
    {.name = "shell", .help = "print the shell lines that make the change, as the function `module` needs"},
    {0},
};

const struct command cmd_module = {
    .name = "module",
    .synopsis = "load|unload|switch|purge|restore|list|avail|is-loaded [NAME...]",
    .summary = "stand in for a site's environment modules",
    .notes = "This is mocksched. It accepts any module's name and keeps LOADEDMODULES, but installs nothing.",
    .options = module_options,
    .run = module_run,
};
