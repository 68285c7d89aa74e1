/* The cluster's folder: where it is, and what it holds. */
#ifndef CLUSTER_FOLDER_H
#define CLUSTER_FOLDER_H

#include "base/files.h"
#include "cluster/command.h"

#define HOME_VARIABLE "MOCKSCHED_HOME"
#define USER_VARIABLE "MOCKSCHED_USER"

/* What a shell searches when PATH is not set. */
#define STANDARD_PATH "/usr/local/sbin:/usr/local/bin:/usr/sbin:/usr/bin:/sbin:/bin"

/* How bash exports the function `module`. */
#define MODULE_VARIABLE "BASH_FUNC_module%%"

#define FOLDER_BIN "bin"
#define FOLDER_SPOOL "spool"     /* a folder for each attempt that has processes */
#define FOLDER_WAITERS "waiters" /* a pipe for each command that waits for a change */
#define FOLDER_MAILBOX "mailbox"
#define FOLDER_SETUP_LOCK "setup.lock"
#define FOLDER_RUNNER_LOCK "runner.lock"
#define FOLDER_RUNNER_PIPE "runner.pipe"
#define FOLDER_RUNNER_LOG "runner.log"
#define FOLDER_RUNNER_HOST "runner.host"
#define FOLDER_PATH_VIEWS "path.views" /* see search_path.h */

/* From MOCKSCHED_HOME, or the bin/ that this command was started from. NULL if neither names a folder. */
const char *folder_named(void);
/* With a NULL dialect: the first that holds a cluster, else the first. */
const char *folder_default(const struct dialect *dialect);
/* The one that mocksched's own commands mean. */
const char *folder_current(void);

/* Whether a cluster that this process has used is still there. For proof that one is, see ownership.h. */
bool folder_has_cluster(const char *home);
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
