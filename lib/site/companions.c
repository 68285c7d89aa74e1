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

const char *companions_read(struct site *site)
{
    const char *error = NULL;

    for (size_t index = 0; !error && index < COUNT_OF(plugin_scripts); index++) {
        const struct plugin_script *script = &plugin_scripts[index];
        const char *path = is_missing(site, script) ? companion_path(site, script->name) : NULL;
        if (path)
            list_add(&site->companions, (struct companion){script->name, path, companion_text(path, &error)});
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
