/* The columns of sacctmgr's listings. */
#ifndef SLURM_SACCTMGR_FIELDS_H
#define SLURM_SACCTMGR_FIELDS_H

#include "base/json.h"
#include "slurm/sacctmgr/manager.h"

/* One line. What it has no part for is blank. */
struct listing_row {
    const struct site *site;
    const struct qos *qos;
    const struct user *user;
    const struct association *account;
    const struct branch *branch;
    const struct association *association; /* the branch's own or effective values */
    struct tree memberships;               /* a user's or account's associations, for JSON */
    int indent;                            /* of the account, in a tree */
    struct settings texts;                 /* cells, by their column's header */
};

extern const struct column listing_columns[];

/* Adds to its texts what its parts have to show. */
void listing_describe(struct listing_row *row);
/* For columns.look_up. */
const char *listing_cell(const void *item, const struct column *column);

/* Adds the row as an element of an open array. ENTITY_OTHER stands for a tracked resource. */
void listing_add_json(struct json *json, enum entity entity, const struct listing_row *row);

#endif
