#include "site/environment.h"

#include <errno.h>
#include <string.h>
#include <unistd.h>

#include "base/fail.h"
#include "base/files.h"

#define JOB_PREFIX "%j/"
#define JOB_FOLDERS "folders" /* in the spool, apart from the files that mocksched keeps there */
#define OFFER_VARIABLE "MOCKSCHED_GAVE_%s"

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

static const char *path_of(const struct setting *folder, const char *home, const char *user,
                           const char *spool)
{
    const char *in_job = text_after(folder->value, JOB_PREFIX);
    return text_format("%s/%s", in_job ? path_join(spool, JOB_FOLDERS) : path_join(home, SITE_STORAGE_FOLDER),
                       for_user(text_or(in_job, folder->value), user, true));
}

static void export_folder(struct strings *environment, const char *name, const char *path)
{
    if (!folder_make(path, 0700))
        complain("cannot make %s for $%s: %s", path, name, strerror(errno));
    env_set(environment, name, path);
}

/* What a cluster gave was for that cluster, user or job. /tmp is what a node has by itself. */
static bool is_chosen(const struct strings *environment, const char *name)
{
    const char *value = env_get(environment, name);
    return !text_empty(value) && !text_equal(value, "/tmp") &&
           !text_equal(value, env_get(environment, text_format(OFFER_VARIABLE, name)));
}

void site_offer_folder(struct strings *environment, const char *name, const char *path)
{
    if (is_chosen(environment, name))
        return;
    export_folder(environment, name, path);
    env_set(environment, text_format(OFFER_VARIABLE, name), path);
}

struct strings site_chosen_folders(const struct site *site)
{
    struct strings own = strings_from(environ), chosen = {0};
    list_each(folder, &site->default_folders)
        if (is_chosen(&own, folder->name))
            env_set(&chosen, folder->name, env_get(&own, folder->name));
    return chosen;
}

void site_export(const struct site *site, const char *home, const char *user, const char *spool,
                 struct strings *environment)
{
    list_each(variable, &site->variables)
        env_set(environment, variable->name, for_user(variable->value, user, false));
    list_each(folder, &site->default_folders)
        if (spool || !text_after(folder->value, JOB_PREFIX))
            site_offer_folder(environment, folder->name, path_of(folder, home, user, spool));
    list_each(folder, &site->folders)
        if (spool || !text_after(folder->value, JOB_PREFIX))
            export_folder(environment, folder->name, path_of(folder, home, user, spool));
}
