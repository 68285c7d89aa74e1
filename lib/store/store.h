/* The cluster's SQLite file. Any failure of the database ends the program with a message. */
#ifndef STORE_STORE_H
#define STORE_STORE_H

#include "base/text.h"

/* The files in a cluster's folder. SQLite adds "-wal", "-shm" or "-journal" to the first. */
#define STORE_FILE "cluster.db"
#define STORE_LOCK_FILE "write.lock"

struct store;

/* Cluster time is origin + (real time - real_origin) * speed, in milliseconds. */
struct cluster_clock {
    int64_t origin, real_origin;
    double speed;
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
    int64_t fault_count, last_fault_id;
};

/* Makes the file in an existing folder. Safe against other creators: false if the cluster was there first.
 * `cluster` gives the clock, `simulate` and `next_id`. */
bool store_create(const char *folder, const struct cluster *cluster, const char *site_text);
/* NULL if the folder holds no cluster. Never open one twice in a process, or use one across fork. */
struct store *store_open(const char *folder);
/* A cluster that lives only in memory, for dry runs. */
struct store *store_open_scratch(const struct cluster *cluster, const char *site_text);
void store_close(struct store *store);

void store_begin_read(struct store *store);
/* Waits for other writers. */
void store_begin_write(struct store *store);
void store_commit(struct store *store);
void store_rollback(struct store *store);

/* `site_text` is filled unless the site's version is `known_site_version`. */
void store_load_cluster(struct store *store, struct cluster *cluster, int64_t known_site_version,
                        const char **site_text);
void store_save_cluster(struct store *store, const struct cluster *cluster);
void store_save_site(struct store *store, const char *site_text);

const char *new_uuid(void);

#endif
