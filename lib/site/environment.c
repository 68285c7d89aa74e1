#include "site/environment.h"

#include <errno.h>
#include <string.h>

#include "base/fail.h"
#include "base/files.h"

/* With %u replaced. As part of a path, a user's name must not lead anywhere else. */
static const char *for_user(const char *text, const char *user, bool is_path)
{
    struct buf out = {0};

    for (const char *marker; (marker = strstr(text, "%u")); text = marker + 2) {
        buf_add_bytes(&out, text, (size_t)(marker - text));
        for (const char *letter = user; *letter; letter++) {
            bool leads_away = *letter == '/' || (*letter == '.' && letter == user);
            buf_add_bytes(&out, is_path && leads_away ? "_" : letter, 1);
        }
    }
    buf_add(&out, text);
    return buf_text(&out);
}

void site_export(const struct site *site, const char *home, const char *user, const char *spool,
                 struct strings *environment)
{
    list_each(variable, &site->variables)
        env_set(environment, variable->name, for_user(variable->value, user, false));
    list_each(folder, &site->folders) {
        const char *in_job = text_after(folder->value, "%j/");
        if (in_job && !spool)
            continue;
        const char *path = text_format("%s/%s", in_job ? spool : path_join(home, SITE_STORAGE_FOLDER),
                                       for_user(text_or(in_job, folder->value), user, true));
        if (!folder_make(path, 0700))
            complain("cannot make %s for $%s: %s", path, folder->name, strerror(errno));
        env_set(environment, folder->name, path);
    }
}

const char *site_module_function(const struct site *site, const char *bin)
{
    if (!strings_contain(&site->commands, "module"))
        return NULL;
    return text_format("{ eval \"$(%s --shell \"$@\" || echo false)\"; }",
                       text_shell_quote(path_join(bin, "module")));
}

void site_adapt_launch(const struct site *site, const char *bin, const char *script, const char **program,
                       struct strings *argv)
{
    const char *function = site_module_function(site, bin);
    const char *first_line = text_after(text_or(script, ""), "#!");

    if (!function || !first_line || !strstr(script, "module"))
        return;
    struct strings words = strings_split(text_slice(first_line, strcspn(first_line, "\n")), " \t");
    size_t shell = words.count > 1 && text_equal(path_base(words.items[0]), "env");
    if (words.count == 0 || words.count > 2 || !text_equal(path_base(words.items[shell]), "sh"))
        return;
    if (text_equal(words.items[words.count - 1], "-") || text_equal(words.items[words.count - 1], "--"))
        words.count--;
    list_add(&words, "-c");
    list_add(&words, text_format("module() %s; . \"$0\"", function));
    list_each(word, argv)
        list_add(&words, *word);
    *program = words.items[0];
    *argv = words;
}
