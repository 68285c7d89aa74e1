/* The cluster's folder: where it is, and what it holds. */
#ifndef CLUSTER_FOLDER_H
#define CLUSTER_FOLDER_H

#include "base/files.h"
#include "cluster/command.h"
#include "machine/contact.h"

#define USER_VARIABLE "MOCKSCHED_USER"

/* How bash exports the function `module`. */
#define MODULE_VARIABLE "BASH_FUNC_module%%"

#define FOLDER_BIN "bin"
#define FOLDER_WAITERS "waiters" /* a pipe for each command that waits for a change */
#define FOLDER_MAILBOX "mailbox"
#define FOLDER_SETUP_LOCK "setup.lock"
#define FOLDER_PATH_VIEWS "path.views" /* see search_path.h */

/* From MOCKSCHED_HOME, or the bin/ that this command was started from. NULL if neither names a folder. */
const char *folder_named(void);
/* With a NULL dialect: the first that holds a cluster, else the first. */
const char *folder_default(const struct dialect *dialect);
/* The one that mocksched's own commands mean. */
const char *folder_current(void);

/* Dies if it belongs to another Unix user. */
void folder_check_owner(const char *home);
/* Keeps other creators and removers out until the descriptor is closed. -1 leaves the cause in errno. */
int folder_lock_setup(const char *home);
/* NULL if the folder holds no cluster. */
struct store *folder_open_store(const char *home);
/* Makes a private folder, unless it is there. Dies if it cannot. */
void folder_ensure(const char *path);

/* The names in a cluster's bin/. */
struct strings folder_commands(const struct site *site);
/* Adds MOCKSCHED_HOME, the site's variables and its `module` function, and sees that bin/ is on PATH. `spool`
 * is a job's own folder, or NULL outside a job. */
void folder_export(const char *home, const struct site *site, const char *user, const char *spool,
                   struct strings *environment);

#endif
