#include "runner/ownership.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/files.h"
#include "runner/folder.h"

/* The tag has a fact on each line. */
#define FIRST_LINE "This folder holds a mocksched cluster."
#define LAST_LINE "ready"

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
    if (!file_read(path_join(home, OWNERSHIP_TAG), LONGEST_TAG, &text) ||
        !text_after(buf_text(&text), FIRST_LINE))
        return recognise(home);
    struct strings lines = strings_split(buf_text(&text), "\n");
    return (struct ownership){
        .state = strings_contain(&lines, LAST_LINE) ? FOLDER_READY : FOLDER_UNFINISHED,
        .has_tag = true,
        .owns_folder = strings_contain(&lines, "owns the folder"),
        .owns_bin = strings_contain(&lines, "owns bin"),
        .durability = strings_contain(&lines, "throwaway") ? SURVIVES_KILLS : SURVIVES_POWER_CUTS,
        .links = strings_split(env_get(&lines, "links"), " "),
    };
}

static const char *tag_text(const struct ownership *ownership)
{
    return text_format(
        FIRST_LINE "\n%s%s%slinks=%s\n%s", ownership->owns_folder ? "owns the folder\n" : "",
        ownership->owns_bin ? "owns bin\n" : "", ownership->durability == SURVIVES_KILLS ? "throwaway\n" : "",
        strings_join(&ownership->links, " "), ownership->state == FOLDER_READY ? LAST_LINE "\n" : "");
}

/* In one step, so that no other command sees half a tag. */
static bool put_tag(const char *home, const struct ownership *ownership, bool replaces)
{
    const char *tag = path_join(home, OWNERSHIP_TAG), *draft = text_format("%s.%s", tag, new_uuid());
    bool syncs = ownership->durability == SURVIVES_POWER_CUTS;
    bool is_put = file_write(draft, tag_text(ownership), 0600) && (!syncs || file_sync(draft)) &&
                  (replaces ? rename(draft, tag) : link(draft, tag)) == 0 && (!syncs || file_sync(home));
    int cause = errno;
    unlink(draft);
    errno = cause;
    return is_put;
}

bool ownership_claim(const char *home, const struct ownership *ownership)
{
    return put_tag(home, ownership, false);
}

bool ownership_record(const char *home, const struct ownership *ownership)
{
    return put_tag(home, ownership, true);
}

void ownership_retract(const char *home)
{
    const char *tag = path_join(home, OWNERSHIP_TAG);
    struct buf text = {0};
    if (file_read(tag, LONGEST_TAG, &text) && text_ends_with(buf_text(&text), "\n" LAST_LINE "\n") &&
        truncate(tag, (off_t)(text.length - strlen(LAST_LINE "\n"))) < 0)
        return; /* the removal that follows names the cause */
}
