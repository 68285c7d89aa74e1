/* The log of scheduler commands: a plain file that is appended to without any lock. A call is written when it
 * reaches the cluster, and again when it ends, so that one that waits or is killed is there too. */
#ifndef CLUSTER_CALL_LOG_H
#define CLUSTER_CALL_LOG_H

#include "store/store.h"

#define CALL_LOG "calls.log"
#define OLD_CALL_LOG "calls.log.1"

/* Of a call that never opened the cluster, and so never saw its clock. */
#define TIME_NOT_KNOWN 0

struct logged_call {
    int64_t ticket; /* pairs the two entries */
    struct strings argv;
    int64_t time;      /* seconds on the cluster's clock */
    int64_t real_time; /* milliseconds */
    const char *user;
    struct strings faults;
    bool has_ended;
    int exit_code;
};

struct logged_calls {
    LIST_OF(struct logged_call);
};

/* A failure is ignored: the log must never break a command. */
void call_log_add(const char *home, const struct logged_call *entry);
/* Oldest first, each with its end. */
struct logged_calls call_log_read(const char *home, const struct cluster *cluster);
void call_log_clear(const char *home);

/* A call with its end, as text and back. False if the text is not that. */
const char *call_log_pack(const struct logged_call *call);
bool call_log_unpack(const char *packed, struct logged_call *call);
/* Adds what call_log_read() gave for another cluster. */
void call_log_restore(const char *home, const struct logged_calls *calls);

#endif
