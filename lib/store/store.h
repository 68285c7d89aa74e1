/* The cluster's SQLite file. Any failure of the database ends the program with a message. */
#ifndef STORE_STORE_H
#define STORE_STORE_H

#include "base/text.h"

/* The files in a cluster's folder. SQLite adds "-wal", "-shm" or "-journal" to the first. */
#define STORE_FILE "cluster.db"
#define STORE_LOCK_FILE "write.lock"

struct site;
struct store;

/* Cluster time is origin + (real time - real_origin) * speed, in milliseconds. */
struct cluster_clock {
    int64_t origin, real_origin;
    double speed;
    /* It showed `anchor` at that steady time of that boot; see cluster/clock.h. */
    int64_t anchor, steady_anchor, boot;
};

/* What the machine has too little of to start a job. Stored: only append. */
enum shortage {
    SHORT_OF_NOTHING,
    SHORT_OF_PROCESSES,
    SHORT_OF_DESCRIPTORS,
    SHORT_OF_MEMORY,
    SHORT_OF_PIPES,
    SHORT_OF_SPACE,
};

/* A job that the last pass found first in line, and the regions of its partitions. */
struct first_in_line {
    int64_t key;
    uint64_t regions;
};

struct first_in_line_list {
    LIST_OF(struct first_in_line);
};

/* The one row that describes the cluster. */
struct cluster {
    const char *uuid;
    int64_t created;
    struct cluster_clock clock;
    bool simulate;
    int64_t site_version;

    /* Kept by the engine, so that a reader learns from this row alone whether there is work. */
    int64_t time; /* up to which events have fired, in milliseconds */
    int64_t next_id;
    int64_t next_event;                /* in milliseconds, or UNLIMITED */
    int64_t next_pass;                 /* when time alone may unblock a job, in seconds, or UNLIMITED */
    int64_t next_purge;                /* of saved environments, in seconds, or UNLIMITED */
    int64_t real_active, real_running; /* rows of jobs that are not simulated */
    struct first_in_line_list first_in_line;
    struct first_in_line_list shown_first; /* the same, as their reasons have it */
    bool has_stale_reasons;
    int64_t recalculated; /* when use was last posted out of turn, in seconds */
    int64_t fault_count, last_fault_id;
    enum shortage shortage;
    int64_t real_cap; /* on real_running, during a shortage */
};

enum durability { SURVIVES_POWER_CUTS, SURVIVES_KILLS };

/* Makes the file in a folder that has none. `cluster` gives the clock, `simulate` and `next_id`. */
void store_create(const char *folder, enum durability durability, const struct cluster *cluster,
                  const struct site *site);
/* The same, with the rows of a scratch store. */
void store_create_from(const char *folder, enum durability durability, struct store *original);
/* Never open one twice in a process, or use one across fork. */
struct store *store_open(const char *folder, enum durability durability);
/* Then nothing but store_upgrade() may change it, inside a write transaction. */
bool store_is_outdated(struct store *store);
void store_upgrade(struct store *store);
/* Whether the folder's file has a cluster's tables. It changes nothing; not for use while the store is open.
 */
bool store_is_recognised(const char *folder);
/* A cluster that lives only in memory, for dry runs. */
struct store *store_open_scratch(const struct cluster *cluster, const struct site *site);
/* A scratch store with the rows that the original's transaction sees. */
struct store *store_copy(struct store *original);
void store_close(struct store *store);
/* In its place when the process is about to exit, which frees the rest sooner. */
void store_leave(struct store *store);

void store_begin_read(struct store *store);
/* Waits for other writers. */
void store_begin_write(struct store *store);
void store_commit(struct store *store);
/* For a long run, which keeps its page cache for the next transaction. */
void store_commit_progress(struct store *store);
void store_rollback(struct store *store);
/* Whether its file has gone, perhaps to be replaced by another cluster's. */
bool store_is_removed(const struct store *store);
/* Changes whenever another process has committed. */
int64_t store_edition(struct store *store);

void store_load_cluster(struct store *store, struct cluster *cluster);
void store_save_cluster(struct store *store, const struct cluster *cluster);

const char *new_uuid(void);
bool is_uuid(const char *text);

#endif
