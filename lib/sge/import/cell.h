/* A real cell, as its listings show it. Functions that return text return what is wrong, or NULL. */
#ifndef SGE_IMPORT_CELL_H
#define SGE_IMPORT_CELL_H

#include "base/map.h"
#include "sge/import/import.h"

enum object_kind {
    OBJECT_RESOURCE,
    OBJECT_HOST,
    OBJECT_HOST_ROW, /* of qhost */
    OBJECT_HOST_GROUP,
    OBJECT_PARALLEL_ENV,
    OBJECT_CHECKPOINT_ENV,
    OBJECT_QUEUE,
    OBJECT_QUOTA_SET,
    OBJECT_PROJECT,
    OBJECT_USER_SET,
    OBJECT_USER,
    OBJECT_CELL_SETTINGS,
    OBJECT_SCHEDULER_SETTINGS,
    OBJECT_OTHER,
    OBJECT_KINDS
};

struct cell_host {
    const char *name;
    const struct settings *shown, *row; /* by qconf -se and by qhost; either may be NULL */
    int64_t cpus;                       /* 0 if neither tells */
    int64_t most_slots;                 /* that a queue has on it */
    bool is_closed;                     /* to the user */
};

struct cell {
    struct import *import;
    struct listing objects[OBJECT_KINDS]; /* an object's name is its first field */
    const char *user;                     /* whose cell the site is to be, or NULL */
    struct strings groups;                /* that user's */

    struct {
        LIST_OF(struct cell_host *);
    } hosts;
    struct map hosts_by_name, members_by_group;
    struct site *site;                              /* only the resources that are written so far */
    struct strings projects, parallel_envs, queues; /* that are written */
};

/* An attribute that a site has no key for. */
struct unkept {
    const char *name;
    const char *consequence; /* NULL if no user would see a difference */
    const char *harmless;    /* further patterns for values that ask for nothing, in lower case */
};

/* ---- listings.c ---- */

const char *cell_read(struct cell *cell, const struct import_file *file);
bool cell_is_shown(const struct import_file *file);
const char *object_name(const struct listed *object);
/* NULL if there is none. */
const struct listed *cell_object(const struct cell *cell, enum object_kind kind, const char *name);
/* Its entries, at commas and blanks. NULL and NONE have none. */
struct strings attribute_list(const char *value);
/* Those of "a=1,b=2". */
struct settings attribute_pairs(const char *value);
/* Names it as a loss unless it is harmless. `table` ends with a zeroed row. One that is not there is unknown.
 */
void attribute_lose(struct cell *cell, const struct unkept *table, const char *subject,
                    struct setting attribute);

/* ---- access.c ---- */

/* The users that a user set names. Its Unix groups are left out. */
struct strings cell_set_users(struct cell *cell, const char *name);
/* Of the cell's user, who is known. */
bool cell_set_has_user(struct cell *cell, const char *name);
/* Whether the lists let the cell's user in. With no such user they do, and that is a loss. */
bool cell_lets_in(struct cell *cell, const char *subject, const char *allowed, const char *denied);

/* ---- resources.c ---- */

void cell_add_resources(struct cell *cell);
/* Of "a=1,b=2", those that the site can take, under their full names. */
struct settings cell_values(struct cell *cell, const char *subject, struct settings given);

/* ---- hosts.c ---- */

void cell_find_hosts(struct cell *cell);
/* By its full or its short name. NULL if there is none. */
struct cell_host *cell_host(const struct cell *cell, const char *name);
/* The names of the hosts in a list of hosts and groups, sorted. */
struct strings cell_members(struct cell *cell, const char *list);
bool cell_group_has(struct cell *cell, const char *group, const struct cell_host *host);
/* The shortest that a site's Hosts can have for sorted names. */
const char *cell_hosts_text(struct cell *cell, const struct strings *names);
/* The load value or the configured one. NULL if there is none. */
const char *host_value(const struct cell_host *host, const char *name);
void cell_add_hosts(struct cell *cell);
void cell_add_host_groups(struct cell *cell);

/* ---- queues.c ---- */

/* Gives the lines, which come after those of the hosts. */
const char *cell_queue_lines(struct cell *cell);

/* ---- quotas.c ---- */

void cell_add_quotas(struct cell *cell);

/* ---- settings.c ---- */

void cell_add_settings(struct cell *cell);

#endif
