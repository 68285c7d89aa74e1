/* The modules that a script loads. */
#include <string.h>

#include "base/list_search.h"
#include "cluster/modules/actions.h"
#include "report/check/body.h"
#include "site/modules.h"

enum { MAX_TYPOS = 2, MAX_WARNINGS = 20 };

struct module_call {
    const char *action; /* NULL if the command is another */
    struct strings names;
};

static struct module_call call_of(const struct shell_command *command)
{
    struct module_call call = {0};
    if (!shell_runs(command, "module ml"))
        return call;
    for (size_t index = 1; index < command->words.count; index++)
        if (!strchr("-", *command->words.items[index].text))
            list_add(&call.names, command->words.items[index].text);
    const char *first = call.names.count ? call.names.items[0] : "";
    call.action = modules_has_action(first) ? first : shell_runs(command, "ml") ? "load" : NULL;
    if (call.action == first)
        list_remove(&call.names, 0);
    return call;
}

static bool loads(const struct module_call *call)
{
    return text_is_among(call->action, "load add lo");
}

const char *check_loaded_modules(const struct script_check *check)
{
    struct strings modules = {0};
    list_each(command, &check->script.commands) {
        struct module_call call = call_of(command);
        if (text_equal(call.action, "purge"))
            modules.count = 0;
        list_each(name, &call.names)
            if (loads(&call))
                list_add(&modules, *name);
    }
    return strings_join(&modules, " ");
}

static const char *family_of(const char *module)
{
    return text_lower(text_slice(module, strcspn(module, "/")));
}

static void say_unknown(struct script_check *check, int line, const char *name)
{
    struct strings near = {0};
    list_each(module, &check->engine->site->modules)
        if (check_distance(family_of(name), family_of(module->name)) <= MAX_TYPOS)
            list_add(&near, module->name);
    check_say(check, line, SEVERITY_WARNING, "unknown-module", "the site has no module %s; %s", name,
              near.count ? text_format("did you mean %s?", strings_join(&near, " or ")) : "see module avail");
}

void check_modules(struct script_check *check, const struct shell_script *script)
{
    int said = 0;
    list_each(command, &script->commands) {
        struct module_call call = call_of(command);
        if (text_equal(call.action, "use"))
            return;
        list_each(name, &call.names)
            if (loads(&call) && shell_is_literal(*name) && !site_module(check->engine->site, *name) &&
                said++ < MAX_WARNINGS)
                say_unknown(check, command->line, *name);
    }
}
