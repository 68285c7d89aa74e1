#include "cluster/ownership.h"

#include <errno.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/files.h"
#include "cluster/folder.h"

/* The tag has a fact on each line, and another name while the cluster is not whole. */
#define UNFINISHED_TAG OWNERSHIP_TAG ".unfinished"
#define FIRST_LINE "This folder holds a mocksched cluster."

enum { LONGEST_TAG = 1 << 16 };

static bool is_lock_file(const char *home, const char *name)
{
    struct stat status;
    return lstat(path_join(home, name), &status) == 0 && S_ISREG(status.st_mode) && status.st_size <= 1;
}

/* For a folder of format 1, or one whose tag is lost. Its database may be what is damaged. */
static struct ownership recognise(const char *home)
{
    bool is_furnished = is_lock_file(home, FOLDER_SETUP_LOCK) && is_lock_file(home, STORE_LOCK_FILE) &&
                        link_target(path_join(home, FOLDER_BIN "/mocksched"));
    if (!is_furnished && !store_is_recognised(home))
        return (struct ownership){0};
    return (struct ownership){.state = FOLDER_READY, .owns_folder = is_furnished, .owns_bin = is_furnished};
}

struct ownership ownership_of(const char *home)
{
    struct buf text = {0};
    bool is_ready = file_read(path_join(home, OWNERSHIP_TAG), LONGEST_TAG, &text);
    if (!is_ready && errno == ENOENT)
        file_read(path_join(home, UNFINISHED_TAG), LONGEST_TAG, &text);
    if (!text_after(buf_text(&text), FIRST_LINE))
        return recognise(home);
    struct strings lines = strings_split(buf_text(&text), "\n");
    return (struct ownership){
        .state = is_ready ? FOLDER_READY : FOLDER_UNFINISHED,
        .has_tag = true,
        .owns_folder = strings_contain(&lines, "owns the folder"),
        .owns_bin = strings_contain(&lines, "owns bin"),
        .durability = strings_contain(&lines, "throwaway") ? SURVIVES_KILLS : SURVIVES_POWER_CUTS,
        .links = strings_split(env_get(&lines, "links"), " "),
    };
}

static const char *tag_text(const struct ownership *ownership)
{
    return text_format(FIRST_LINE "\n%s%s%slinks=%s\n", ownership->owns_folder ? "owns the folder\n" : "",
                       ownership->owns_bin ? "owns bin\n" : "",
                       ownership->durability == SURVIVES_KILLS ? "throwaway\n" : "",
                       strings_join(&ownership->links, " "));
}

/* In one step, so that no other command sees half a tag. */
static bool put_tag(const char *home, const struct ownership *ownership, const char *name,
                    int (*move)(const char *from, const char *to))
{
    const char *draft = text_format("%s/%s.%s", home, OWNERSHIP_TAG, new_uuid());
    bool syncs = ownership->durability == SURVIVES_POWER_CUTS;
    bool is_put = file_write(draft, tag_text(ownership), 0600) && (!syncs || file_sync(draft)) &&
                  move(draft, path_join(home, name)) == 0 && (!syncs || file_sync(home));
    int cause = errno;
    unlink(draft);
    errno = cause;
    return is_put;
}

bool ownership_claim(const char *home, const struct ownership *ownership)
{
    return put_tag(home, ownership, UNFINISHED_TAG, link);
}

bool ownership_complete(const char *home, const struct ownership *ownership)
{
    return put_tag(home, ownership, OWNERSHIP_TAG, rename);
}

void ownership_drop_claim(const char *home)
{
    unlink(path_join(home, UNFINISHED_TAG));
}

void ownership_retract(const char *home)
{
    rename(path_join(home, OWNERSHIP_TAG), path_join(home, UNFINISHED_TAG));
}

void ownership_remove(const char *home)
{
    struct strings names = folder_entries(home);
    list_each(name, &names) {
        if (is_uuid(text_or(text_after(*name, OWNERSHIP_TAG "."), "")))
            unlink(path_join(home, *name)); /* the draft of a command that was killed */
    }
    ownership_drop_claim(home);
}
