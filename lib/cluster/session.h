/* One command's connection to its cluster. Open it after the arguments have been checked, at the moment when
 * the real command would contact its daemon. What a transaction loads belongs to the caller's pool, but
 * session->engine->site may change with each one. */
#ifndef CLUSTER_SESSION_H
#define CLUSTER_SESSION_H

#include <sys/types.h>

#include "cluster/command.h"

struct session {
    const char *home;
    const char *user;              /* the cluster user to act as */
    const struct command *command; /* NULL for mocksched's own */
    const struct dialect *dialect; /* the cluster's */
    struct store *store;
    struct engine *engine; /* with ->site and ->now, once a transaction has begun */
    int interrupt;         /* a descriptor that ends session_wait() by being readable, or -1 */
    int64_t deadline;      /* the steady time after which catching up may stop short, or UNLIMITED */

    /* The session's own */
    enum transaction { TRANSACTION_NONE, TRANSACTION_READ, TRANSACTION_WRITE } transaction;
    int64_t begun_at;   /* steady time */
    int64_t last_pause; /* milliseconds that session_yield() took to commit */
    size_t known_nodes; /* when the transaction began */
    bool is_runner, was_unattended;
    pid_t process;
    struct pool *mail_pool;
    struct buf mail;
};

/* The cluster user, without opening anything. */
const char *session_user(void);

/* Finds the cluster, or makes the default one. Dies if there is none, or it speaks another dialect. */
struct session *session_open(const struct command *command);
/* For what a command must know of the site before it checks its arguments. No call is made or logged, and
 * session_open() goes on from here. NULL if there is no cluster yet. */
const struct engine *session_preview(const struct command *command);
/* For a command that takes no arguments: exits if there are any, and otherwise begins a read too. */
struct session *session_open_plain(const struct command *command, const struct strings *words);
/* The cluster in that folder. The runner acts as no user, and does not look for another runner. */
enum session_role { SESSION_OF_COMMAND, SESSION_OF_RUNNER };
struct session *session_open_at(const char *home, enum session_role role);
/* Also done at exit. Needed before fork. */
void session_close(struct session *session);
/* The same, for whichever session this process has open. */
void session_close_any(void);

/* What is printed during a transaction is held back until its end: see base/output.h. */

/* Begins a read in which all that was due has happened. Takes the write lock only to make that so. */
void session_read(struct session *session);
/* Begins a write transaction, and catches up. Either call first ends a read that is open. */
void session_write(struct session *session);
/* Schedules, commits, delivers mail, and wakes or starts the runner. Print ids only after this. */
void session_commit(struct session *session);
/* Ends a read, or abandons a write transaction without a trace. */
void session_end(struct session *session);
/* The same, for whichever session this process has open. */
void session_end_any(void);
/* Between the events of a long run: now and then, commits them and gives other commands a turn, after which
 * the cluster may have changed. False at the deadline or after an interrupt. */
bool session_yield(struct session *session);
/* Dies if the cluster has been removed. */
void session_check_removal(const struct session *session);
bool session_is_interrupted(const struct session *session);

/* Calls `done` in a fresh snapshot (and a pool of its own) now and after each change of the cluster, without
 * polling, until it returns true. False after `timeout` real milliseconds (UNLIMITED for none) or an
 * interrupt. Leaves no transaction open. */
bool session_wait(struct session *session, bool (*done)(struct session *session, void *context),
                  void *context, int64_t timeout);

/* Has the jobs that this engine saves described in their dialect's words, for the view `jobs`. */
void session_describe_jobs(struct engine *engine);

bool session_is_administrator(const struct session *session);

/* Sets request->simulation from MOCKSCHED_SIMULATE (dies if it is malformed), and what it takes from this
 * process: the user, folders, umask, limit and words. The engine itself simulates every job of a simulating
 * cluster. */
void session_stamp_request(struct request *request, const char *command_name, const struct strings *words);

/* The time that accounting has reached: now, unless a fault makes it lag. See job_rewind(). */
int64_t session_accounting_time(struct session *session);

#endif
