#include "cluster/modules/actions.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/fail.h"
#include "base/list_search.h"
#include "cluster/session.h"
#include "site/modules.h"

#define LOADED_VARIABLE "LOADEDMODULES"

struct shell {
    const struct command *command;
    const struct site *site;
    struct strings loaded;
    struct strings environment, changed; /* the names of its variables that were set or unset */
    bool is_terse;
};

/* ---- Variables ---- */

/* NULL unsets it. */
static void change(struct shell *shell, const char *name, const char *value)
{
    if (value)
        env_set(&shell->environment, name, value);
    else
        env_unset(&shell->environment, name);
    strings_add_once(&shell->changed, name);
}

static void apply(struct shell *shell, const struct module *module)
{
    list_each(variable, &module->variables)
        change(shell, variable->name, variable->value);
    list_each(path, &module->paths) {
        const char *old = env_get(&shell->environment, path->name);
        change(shell, path->name, text_empty(old) ? path->value : text_format("%s:%s", path->value, old));
    }
}

static void withdraw(struct shell *shell, const struct module *module)
{
    list_each(variable, &module->variables)
        change(shell, variable->name, NULL);
    list_each(path, &module->paths) {
        struct strings entries = strings_fields(text_or(env_get(&shell->environment, path->name), ""), ':');
        struct strings added = strings_split(path->value, ":");
        list_each(folder, &added) {
            const char **entry = list_find(each, &entries, text_equal(*each, *folder));
            if (entry)
                list_remove(&entries, (size_t)(entry - entries.items));
        }
        const char *rest = strings_join(&entries, ":");
        change(shell, path->name, *rest ? rest : NULL);
    }
}

static void print_changes(struct shell *shell)
{
    change(shell, LOADED_VARIABLE, shell->loaded.count ? strings_join(&shell->loaded, ":") : NULL);
    list_each(name, &shell->changed) {
        const char *value = env_get(&shell->environment, *name);
        if (value)
            printf("export %s=%s\n", *name, text_shell_quote(value));
        else
            printf("unset %s\n", *name);
    }
}

/* ---- Actions on one module ---- */

static bool is_loaded(const struct shell *shell, const char *name)
{
    return list_any(module, &shell->loaded, module_is_named(*module, name));
}

static const struct module *locate(const struct shell *shell, const char *name)
{
    const struct module *module = site_module(shell->site, name);
    if (!module)
        fprintf(stderr, "ERROR: Unable to locate a modulefile for '%s'\n", name);
    return module;
}

static bool unload(struct shell *shell, const char *name)
{
    for (size_t index = shell->loaded.count; index-- > 0;) {
        if (!module_is_named(shell->loaded.items[index], name))
            continue;
        const struct module *module = site_module(shell->site, shell->loaded.items[index]);
        if (module)
            withdraw(shell, module);
        list_remove(&shell->loaded, index);
    }
    return true;
}

static bool is_declared(const struct site *site, const char *name)
{
    return list_any(module, &site->modules, text_equal(module->name, name));
}

/* A declared module takes the place of its other versions. */
static bool load(struct shell *shell, const char *name)
{
    const struct module *module = locate(shell, name);
    if (!module || is_loaded(shell, name))
        return module;
    const char *version = strrchr(module->name, '/');
    if (version && is_declared(shell->site, module->name))
        unload(shell, text_slice(module->name, (size_t)(version - module->name)));
    apply(shell, module);
    list_add(&shell->loaded, module->name);
    return true;
}

static bool try_load(struct shell *shell, const char *name)
{
    return !site_module(shell->site, name) || load(shell, name);
}

static bool what_is(struct shell *shell, const char *name)
{
    const struct module *module = locate(shell, name);
    if (module && module->description)
        fprintf(stderr, "%s: %s\n", module->name, module->description);
    return module;
}

static bool show(struct shell *shell, const char *name)
{
    const struct module *module = locate(shell, name);
    if (!module)
        return false;
    fprintf(stderr, "%s:\n", module->name);
    if (module->description)
        fprintf(stderr, "module-whatis\t{%s}\n", module->description);
    list_each(variable, &module->variables)
        fprintf(stderr, "setenv\t\t%s %s\n", variable->name, variable->value);
    list_each(path, &module->paths)
        fprintf(stderr, "prepend-path\t%s %s\n", path->name, path->value);
    return true;
}

/* ---- Actions on a list of them ---- */

/* With one name, it replaces that module's other versions. */
static bool swap(struct shell *shell, const struct strings *names)
{
    if (names->count == 0)
        die("no module is named");
    const char *old = names->items[0], *new = names->items[names->count - 1];
    if (names->count == 1)
        old = text_slice(new, strcspn(new, "/"));
    return locate(shell, new) && unload(shell, old) && load(shell, new);
}

static bool purge(struct shell *shell, const struct strings *names)
{
    (void)names;
    while (shell->loaded.count)
        unload(shell, shell->loaded.items[shell->loaded.count - 1]);
    return true;
}

static bool list(struct shell *shell, const struct strings *names)
{
    (void)names;
    fputs(shell->loaded.count ? "Currently Loaded Modulefiles:\n" : "No Modulefiles Currently Loaded.\n",
          stderr);
    for (size_t index = 0; index < shell->loaded.count; index++)
        fprintf(stderr, "%s%s\n", shell->is_terse ? "" : text_format("%2zu) ", index + 1),
                shell->loaded.items[index]);
    return true;
}

static bool avail(struct shell *shell, const struct strings *names)
{
    struct modules modules = {0};
    list_each(module, &shell->site->modules)
        if (!site_is_pattern(module->name) &&
            (!names->count || list_any(name, names, strcasestr(module->name, *name))))
            list_add(&modules, *module);
    list_sort(&modules, module_order);
    list_each(module, &modules)
        fprintf(stderr, "%s%s\n", module->name, module->is_default && !shell->is_terse ? "(default)" : "");
    if (!shell->is_terse && (shell->site->modules.count == 0 || is_declared(shell->site, "*")))
        fputs("Any module can be loaded here: mocksched only notes its name.\n", stderr);
    list_each(name, names->count ? names : &shell->loaded)
        if (site_module(shell->site, *name) &&
            !is_declared(shell->site, site_module(shell->site, *name)->name))
            fprintf(stderr, "%s\n", *name);
    return true;
}

static bool are_loaded(struct shell *shell, const struct strings *names)
{
    return names->count ? list_any(name, names, is_loaded(shell, *name)) : shell->loaded.count > 0;
}

static bool are_available(struct shell *shell, const struct strings *names)
{
    return list_any(name, names, site_module(shell->site, *name));
}

static bool help(struct shell *shell, const struct strings *names)
{
    if (names->count)
        return !list_any(name, names, !what_is(shell, *name));
    fprintf(stderr, "Usage: %s %s\n%s\n", shell->command->name, shell->command->synopsis,
            shell->command->notes);
    return true;
}

/* What `ml` does with names: it unloads those that have a minus sign, and then loads the others. */
static bool load_or_unload(struct shell *shell, const struct strings *names)
{
    bool succeeded = names->count || list(shell, names);
    list_each(name, names)
        if (**name == '-')
            unload(shell, *name + 1);
    list_each(name, names)
        if (**name != '-')
            succeeded &= load(shell, *name);
    return succeeded;
}

/* One with no function has nothing to do here. */
static const struct action {
    const char *names;
    bool (*on_each)(struct shell *shell, const char *name);
    bool (*on_all)(struct shell *shell, const struct strings *names);
} actions[] = {
    {"load add lo", load},
    {"try-load try-add", try_load},
    {"unload rm del remove unlo", unload},
    {"show display", show},
    {"whatis", what_is},
    {"switch swap sw", .on_all = swap},
    {"purge restore reset clear", .on_all = purge},
    {"list li", .on_all = list},
    {"avail av ava spider overview ov keyword", .on_all = avail},
    {"is-loaded", .on_all = are_loaded},
    {"is-avail", .on_all = are_available},
    {"help", .on_all = help},
    {"ml", .on_all = load_or_unload},
    {"use unuse save savelist refresh reload update"},
};

static const struct action *action_named(const char *name)
{
    for (const struct action *action = actions; action < actions + COUNT_OF(actions); action++) {
        struct strings names = strings_split(action->names, " ");
        if (strings_contain(&names, name))
            return action;
    }
    return NULL;
}

bool modules_has_action(const char *name)
{
    return action_named(name) != NULL;
}

static bool act(struct shell *shell, struct strings operands)
{
    if (operands.count > 1 && text_equal(operands.items[0], "ml") && action_named(operands.items[1]))
        list_remove(&operands, 0);
    const struct action *action = action_named(operands.items[0]);
    if (!action)
        die("invalid command '%s'", operands.items[0]);
    list_remove(&operands, 0);
    bool succeeded = !action->on_all || action->on_all(shell, &operands);
    for (size_t index = 0; action->on_each && index < operands.count; index++)
        succeeded &= action->on_each(shell, operands.items[index]);
    return succeeded;
}

int modules_run(const struct command *command, const struct strings *words)
{
    struct shell shell = {
        .command = command,
        .site = session_open(NULL)->engine->site,
        .loaded = strings_split(getenv(LOADED_VARIABLE), ":"),
        .environment = strings_from(environ),
        .is_terse = strings_contain(words, "-t") || strings_contain(words, "--terse"),
    };
    struct strings operands = {0};
    list_each(word, words) {
        bool is_ml = operands.count && text_equal(operands.items[0], "ml");
        if (**word && (**word != '-' || (is_ml && strlen(*word) > 2 && (*word)[1] != '-')))
            list_add(&operands, *word);
    }
    if (operands.count == 0 || strings_contain(words, "--help") || strings_contain(words, "-h"))
        operands = strings_split("help", "");
    bool succeeded = act(&shell, operands);
    if (strings_contain(words, "--shell"))
        print_changes(&shell);
    else if (shell.changed.count)
        die("cannot change %s: this shell lacks the function `module`", strings_join(&shell.changed, ", "));
    return succeeded ? EXIT_SUCCESS : EXIT_FAILURE;
}
