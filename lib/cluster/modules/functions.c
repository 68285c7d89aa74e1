#include "cluster/modules/functions.h"

#include <string.h>

#include "base/files.h"
#include "base/list_search.h"
#include "cluster/folder.h"

#define MODULE_VARIABLE "BASH_FUNC_module%%"
/* One body serves every cluster, since a plain sh cannot be asked whose a function is. */
#define BODY(action)                                                              \
    "() { eval \"$(command \"${" HOME_VARIABLE ":+$" HOME_VARIABLE "/" FOLDER_BIN \
    "/}module\" --shell " action "\"$@\" || echo false)\"; }"

static const struct function {
    const char *name, *variable;
    const char *body; /* NULL for one that only a real module system has */
} functions[] = {
    {"module", MODULE_VARIABLE, BODY("")},
    {"ml", "BASH_FUNC_ml%%", BODY("ml ")},
    {"_module_raw", "BASH_FUNC__module_raw%%"},
};

static bool is_real(const char *body)
{
    return body && !strstr(body, " --shell ");
}

void module_functions_export(const struct site *site, struct strings *environment)
{
    if (is_real(env_get(environment, MODULE_VARIABLE)))
        return;
    for (const struct function *function = functions; function->body; function++) {
        if (is_real(env_get(environment, function->variable)))
            continue;
        if (strings_contain(&site->commands, function->name))
            env_set(environment, function->variable, function->body);
        else
            env_unset(environment, function->variable);
    }
}

/* `command -v` gives a path for a program, and something else for a function or an alias. The definitions are
 * quoted because an alias would be expanded in them. */
const char *module_functions_script(const struct site *site)
{
    struct buf script = {0};

    if (!strings_contain(&site->commands, "module"))
        return "";
    buf_add(&script, "case $(command -v module) in /* | '')\n");
    for (const struct function *function = functions; function->body; function++)
        buf_format(
            &script,
            "case $(command -v %s) in /* | '') eval %s; [ -z \"${BASH_VERSION-}\" ] || export -f %s;; esac\n",
            function->name, text_shell_quote(text_format("%s%s", function->name, function->body)),
            function->name);
    buf_add(&script, ";; esac\n");
    return buf_text(&script);
}

void module_functions_pass_on(const struct strings *from, struct strings *environment)
{
    if (!is_real(env_get(from, MODULE_VARIABLE)))
        return;
    struct strings names = strings_split(
        "MODULEPATH MODULEPATH_ROOT MODULESHOME MODULES_CMD LMOD_CMD LMOD_DIR LMOD_PKG LMOD_ROOT", " ");
    for (size_t index = 0; index < COUNT_OF(functions); index++)
        list_add(&names, functions[index].variable);
    list_each(name, &names)
        if (env_get(from, *name) && !env_get(environment, *name))
            env_set(environment, *name, env_get(from, *name));
}

static bool mentions_modules(const char *script)
{
    for (const char *at = script; (at = strstr(at, "ml")); at++)
        if ((at == script || strchr(" \t\n;&|({`", at[-1])) && strchr(" \t\n;", at[2]))
            return true;
    return strstr(script, "module");
}

/* The words that start the script's interpreter; none for a job that has no script. */
static struct strings interpreter_of(const char *script, const struct launch *launch)
{
    const char *first_line = text_after(script, "#!");

    if (!text_equal(launch->program, launch->script_path))
        return strings_split(launch->argv.count > 1 && text_equal(launch->argv.items[1], launch->script_path)
                                 ? launch->program
                                 : NULL,
                             "");
    return first_line ? strings_split(text_slice(first_line, strcspn(first_line, "\n")), " \t")
                      : strings_split(launch->fallback_shell, "");
}

void module_functions_adapt(const char *script, struct launch *launch)
{
    if (!script || !env_get(&launch->environment, MODULE_VARIABLE) || !mentions_modules(script))
        return;
    struct strings words = interpreter_of(script, launch);
    size_t shell = words.count > 1 && text_equal(path_base(words.items[0]), "env");
    if (words.count == 0 || words.count > 2 ||
        !text_is_among(path_base(words.items[shell]), "sh dash ksh zsh"))
        return;
    if (text_is_among(words.items[words.count - 1], "- --"))
        words.count--;
    struct buf command = {0};
    for (size_t index = 0; index < COUNT_OF(functions); index++) {
        const char *body = env_get(&launch->environment, functions[index].variable);
        if (body)
            buf_format(&command, "%s%s\n", functions[index].name, body);
    }
    buf_add(&command, ". \"$0\"");
    list_add(&words, "-c");
    list_add(&words, buf_text(&command));
    for (size_t index = !text_equal(launch->program, launch->script_path); index < launch->argv.count;
         index++)
        list_add(&words, launch->argv.items[index]);
    launch->program = words.items[0];
    launch->argv = words;
}
