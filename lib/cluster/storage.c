#include "cluster/storage.h"

#include <ftw.h>
#include <stdio.h>
#include <sys/stat.h>

#include "base/fail.h"
#include "base/files.h"
#include "site/environment.h"

#define TAG ".made-by-mocksched"

enum { OPEN_FOLDERS = 16 };

static void put_tag(const char *storage)
{
    file_append(path_join(storage, TAG), "", 0600);
}

void storage_make(const char *home)
{
    const char *storage = path_join(home, SITE_STORAGE_FOLDER);
    if (mkdir(storage, 0700) == 0)
        put_tag(storage);
}

bool storage_is_ours(const char *home)
{
    return path_exists(path_join(home, SITE_STORAGE_FOLDER "/" TAG));
}

/* A folder that cannot be read may hold anything. */
static int is_users(const char *path, const struct stat *status, int type, struct FTW *place)
{
    (void)status;
    return type != FTW_D && !(place->level == 1 && text_equal(path + place->base, TAG));
}

static bool is_unused(const char *storage)
{
    return nftw(storage, is_users, OPEN_FOLDERS, FTW_PHYS) == 0;
}

void storage_keep(const char *home)
{
    const char *storage = path_join(home, SITE_STORAGE_FOLDER);
    if (!path_exists(storage))
        return;
    put_tag(storage);
    if (!is_unused(storage))
        fprintf(stderr, "mocksched: kept %s, which holds your files; --remove-storage would remove it too\n",
                storage);
}

void storage_remove(const char *home, bool with_files)
{
    const char *storage = path_join(home, SITE_STORAGE_FOLDER);
    if (!with_files && !is_unused(storage))
        storage_keep(home);
    else if (path_exists(storage) && !folder_remove(storage))
        die_errno("cannot remove %s", storage);
}

void storage_offer_temporary(const struct site *site, const char *scratch, struct strings *environment)
{
    list_each(name, &site->temporary_variables)
        site_offer_folder(environment, *name, path_join(scratch, "tmp"));
}
