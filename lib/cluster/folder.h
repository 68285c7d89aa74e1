/* The cluster's folder: where it is, and the tag that proves it one and says what in it mocksched made. A
 * cluster may share its folder with anybody's files, of any name. */
#ifndef CLUSTER_FOLDER_H
#define CLUSTER_FOLDER_H

#include "base/files.h"
#include "cluster/command.h"
#include "machine/contact.h"

#define USER_VARIABLE "MOCKSCHED_USER"

#define FOLDER_TAG "mocksched.tag"
#define FOLDER_UNFINISHED_TAG FOLDER_TAG ".unfinished" /* its name while the cluster is not whole */
#define FOLDER_BIN "bin"
#define FOLDER_WAITERS "waiters" /* a pipe for each command that waits for a change */
#define FOLDER_MAILBOX "mailbox"
#define FOLDER_SETUP_LOCK "setup.lock"
#define FOLDER_PATH_VIEWS "path.views" /* see search_path.h */

enum folder_state {
    FOLDER_NOT_OURS,
    FOLDER_UNFINISHED, /* being made or removed, or left so by a killed command */
    FOLDER_READY,      /* though its database may be damaged */
};

struct folder {
    const char *home;
    bool is_named; /* it is not the default one */
    enum folder_state state;
    bool has_tag;               /* format 1 has none, and then any link to the executable counts as its own */
    bool owns_folder, owns_bin; /* they did not exist, or the folder was empty */
    bool is_chosen;             /* `init` or `run` made it, and not a command that found no cluster */
    enum durability durability;
    struct strings links; /* in bin/ */
};

/* None of these five is for use while the store is open. */
struct folder folder_at(const char *home);
/* From MOCKSCHED_HOME, or the bin/ that this command was started from. Its `home` is NULL if neither names
 * one. */
struct folder folder_named(void);
/* That one, or else the dialect's default. For a NULL dialect: the first that holds a cluster, else the
 * first. */
struct folder folder_find(const struct dialect *dialect);
/* The dialect of a default cluster that folder_find(NULL) has passed over for `found`, or NULL. */
const struct dialect *folder_other_default(const struct folder *found);
/* As folder_find(NULL), for a command that must not guess: dies if there is such another. */
struct folder folder_find_only(void);

/* What chooses that cluster in a shell: MOCKSCHED_HOME='...' */
const char *folder_setting(const char *home);

/* Writes the tag, as unfinished. False, with the cause in errno, if there is one and it is not to be
 * replaced. */
bool folder_write_tag(const struct folder *folder, bool replaces);
/* Whether it could be one of ours, which hold a byte at most. */
bool is_lock_file(const char *path);
/* Dies if it belongs to another Unix user. */
void folder_check_owner(const char *home);
/* Keeps other creators and removers out until the descriptor is closed. -1 leaves the cause in errno. */
int folder_lock_setup(const char *home);
/* NULL if the folder holds no cluster. */
struct store *folder_open_store(const struct folder *folder);
/* Makes a private folder, unless it is there. Dies if it cannot. */
void folder_ensure(const char *path);

#endif
