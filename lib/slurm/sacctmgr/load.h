/* sacctmgr load: the file is read into entries, these change what exists, and then the rest is added. */
#ifndef SLURM_SACCTMGR_LOAD_H
#define SLURM_SACCTMGR_LOAD_H

#include "slurm/sacctmgr/flat_file.h"
#include "slurm/sacctmgr/properties.h"

/* A Cluster, Account or User line. What it leaves out is NULL. */
struct load_entry {
    enum flat_title title;
    const char *name;
    const char *parent;
    bool introduces_user; /* only a user's first line describes the user */
    const char *description, *organization;
    const char *partition, *default_account, *admin_level, *coordinated, *default_wckey;
    const char *unused;     /* an option that has no effect here */
    struct clauses clauses; /* they select its association, and have its values as changes */
};

enum load_end {
    LOAD_COMPLETE,
    LOAD_CUT_SHORT, /* the entries before the mistake count */
    LOAD_FAILED,
    LOAD_FATAL, /* nothing more is said */
};

struct load_file {
    LIST_OF(struct load_entry); /* the cluster's is the first */
    enum load_end end;
    bool lacks_parent; /* before its first account or user, so root is taken */
};

struct load_entries {
    LIST_OF(const struct load_entry *);
};

/* One working out of a file, on manager->site. */
struct load {
    struct manager *manager;
    const struct load_file *file;
    bool starts_clean;
    struct buf cluster_changes, changes;                                          /* the reports of them */
    struct strings refusals;                                                      /* of changes */
    struct load_entries accounts, account_associations, users, user_associations; /* that are new */
};

/* ---- load_entries.c: both say what is wrong ---- */

/* The first line, and those after it. */
struct load_file load_read_cluster(const struct site *site, const struct flat_lines *lines,
                                   const struct file_request *request);
void load_read_members(struct load_file *file, const struct site *site, const struct flat_lines *lines,
                       bool starts_clean);

/* ---- load_changes.c ---- */

/* Leaves manager->site with root alone, as the Cluster line describes it. */
void load_flush(struct load *load);
void load_change_existing(struct load *load);
const struct site *load_former_site(const struct load *load);
/* NULL if manager->site has none. */
const struct association *load_association(const struct load *load, const struct load_entry *entry);

/* ---- load_additions.c ---- */

void load_add_new(struct load *load);
void load_print_cluster(const struct load *load);
void load_print_additions(const struct load *load);

#endif
