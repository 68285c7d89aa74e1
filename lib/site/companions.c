#include "site/companions.h"

#include <errno.h>
#include <glob.h>
#include <string.h>
#include <unistd.h>

#include "base/files.h"
#include "base/list_search.h"
#include "site/source.h"

enum { MAX_COMPANION_SIZE = 1 << 20 };

static const struct plugin_script {
    const char *name;
    const char *key, *plugins; /* the setting that asks for it, and by which names */
} plugin_scripts[] = {
    {"job_submit.lua", "JobSubmitPlugins", "lua job_submit/lua"},
    {"cli_filter.lua", "CliFilterPlugins", "lua cli_filter/lua"},
};

static const struct key_row companion_keys[] = {
    {"MockFile", &key_name, offsetof(struct companion, name)},
    {"Path", &key_text, offsetof(struct companion, path)},
    {"Text", &key_text, offsetof(struct companion, text)},
    {0},
};

static const char *finish_companion(struct site *site, void *item)
{
    struct companion *companion = item;

    (void)site;
    companion->path = text_or(companion->path, companion->name);
    companion->text = text_or(companion->text, "");
    return NULL;
}

const struct line_kind companion_line = {
    .noun = "file",
    .keys = companion_keys,
    KEPT_IN(companions),
    .unique = true,
    .finish = finish_companion,
};

static bool is_asked_for(const struct site *site, const struct plugin_script *script)
{
    struct strings plugins = strings_split(settings_get(&site->settings, script->key), ", ");
    return list_any(plugin, &plugins, text_is_among(*plugin, script->plugins));
}

const struct companion *site_companion(const struct site *site, const char *name)
{
    const struct companion *companion = list_find(each, &site->companions, text_equal(each->name, name));
    const struct plugin_script *script = table_find(each, plugin_scripts, text_equal(each->name, name));

    return companion && script && is_asked_for(site, script) ? companion : NULL;
}

const char *companion_path(const struct site *site, const char *name)
{
    list_each(folder, &site->source->folders) {
        const char *path = companion_locate(name, *folder);
        if (access(path, F_OK) == 0)
            return path;
    }
    return NULL;
}

const char *companion_text(const char *path, const char **error)
{
    struct buf content = {0};

    if (!file_read(path, MAX_COMPANION_SIZE, &content))
        *error = text_format("cannot read %s: %s", path, strerror(errno));
    else if (strlen(buf_text(&content)) != content.length)
        *error = text_format("cannot read %s: it holds NUL bytes; save it as UTF-8 text", path);
    else
        return buf_text(&content);
    return NULL;
}

static bool is_missing(const struct site *site, const struct plugin_script *script)
{
    return is_asked_for(site, script) && !site_companion(site, script->name);
}

/* The file of the module that follows the word "require": "a/b.lua" for `("a.b")`. NULL unless that is a
 * plain name in quotes. */
static const char *module_file(const char *at)
{
    static const char letters[] = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-./";

    at += strspn(at, " \t(,");
    size_t length = *at == '"' || *at == '\'' ? strspn(at + 1, letters) : 0;
    if (!length || at[length + 1] != *at)
        return NULL;
    return text_format("%s.lua", text_replace(text_slice(at + 1, length), ".", "/"));
}

/* Adds a file, and the modules that it requires from `folder`. A script can read no file when it runs. */
static const char *add_with_modules(struct site *site, const char *name, const char *path, const char *folder)
{
    const char *error = NULL, *text = companion_text(path, &error);

    list_add(&site->companions, (struct companion){name, path, text});
    for (const char *at = text; !error && (at = strstr(at, "require")); at++) {
        const char *file = module_file(at + strlen("require"));
        if (!file || *file == '/' || list_any(each, &site->companions, text_equal(each->name, file)))
            continue;
        const char *module = companion_locate(file, folder);
        if (access(module, F_OK) == 0)
            error = add_with_modules(site, file, module, folder);
    }
    return error;
}

const char *companions_read(struct site *site)
{
    const char *error = NULL;

    for (size_t index = 0; !error && index < COUNT_OF(plugin_scripts); index++) {
        const struct plugin_script *script = &plugin_scripts[index];
        const char *path = is_missing(site, script) ? companion_path(site, script->name) : NULL;
        if (path)
            error = add_with_modules(site, script->name, path, path_folder(path));
    }
    return error;
}

struct settings companions_missing(const struct site *site)
{
    struct settings missing = {0};

    for (size_t index = 0; index < COUNT_OF(plugin_scripts); index++)
        if (is_missing(site, &plugin_scripts[index]))
            list_add(&missing, (struct setting){plugin_scripts[index].key, plugin_scripts[index].name});
    return missing;
}

/* A prolog may be named by a pattern. */
static bool is_there(const char *path)
{
    glob_t found;
    bool matches = glob(path, GLOB_NOSORT, NULL, &found) == 0;

    globfree(&found);
    return matches || access(path, F_OK) == 0;
}

const char *companion_locate(const char *path, const char *folder)
{
    if (*path != '/')
        return text_equal(folder, ".") ? path : path_join(folder, path);
    for (const char *rest = is_there(path) ? NULL : path; rest; rest = strchr(rest + 1, '/')) {
        const char *copy = path_join(folder, rest + strspn(rest, "/"));
        if (is_there(copy))
            return copy;
    }
    return path;
}
