/* sacctmgr: what its verbs share. */
#ifndef SLURM_SACCTMGR_MANAGER_H
#define SLURM_SACCTMGR_MANAGER_H

#include "cluster/session.h"
#include "site/account_rows.h"
#include "slurm/cli/console.h"
#include "slurm/format/columns.h"
#include "slurm/sacctmgr/tree.h"

enum entity {
    ENTITY_ACCOUNT = 1 << 0,
    ENTITY_USER = 1 << 1,
    ENTITY_CLUSTER = 1 << 2,
    ENTITY_QOS = 1 << 3,
    ENTITY_ASSOCIATION = 1 << 4,
    ENTITY_COORDINATOR = 1 << 5,
    ENTITY_OTHER = 1 << 6,
};

struct manager {
    const struct command *command;
    FILE *out;
    struct strings arguments; /* as typed, for --json */
    struct session *session;
    bool immediate, no_header, with_associations, read_only, json;
    enum column_style style;
    bool finished; /* nothing more is to be read from the prompt */

    /* While a change is worked out */
    struct site *site;   /* a copy */
    struct buf report;   /* for `out` */
    const char *warning; /* to confirm before anything else */
    bool changed;        /* there is something to commit */
    bool needs_no_confirmation;
};

/* One Key=Value after "set". */
struct change {
    const struct property *property;
    char sign; /* '+' or '-' before the "=", else 0 */
    const char *value;
};

/* All that follows the entity's name. An empty list selects anything. */
struct clauses {
    enum entity entity;
    struct strings names, accounts, users, clusters, partitions, parents, qos, ids, types;
    struct strings descriptions, organizations, default_accounts, default_qos, admin_levels;
    struct strings format;
    bool with_associations, with_coordinators, with_sub_accounts, without_inherited, only_defaults, as_tree;
    bool has_conditions;
    struct {
        LIST_OF(struct change);
    } changes;
};

/* ---- clauses.c ---- */

enum clause_use { CLAUSES_SELECT, CLAUSES_ADD, CLAUSES_MODIFY };

/* False after saying what is wrong. */
bool clauses_read(FILE *out, struct clauses *clauses, enum clause_use use, const struct site *site,
                  const struct strings *words);
/* Whether a list of conditions lets `value` (may be NULL) through. */
bool condition_allows(const struct strings *condition, const char *value);
/* Rather than none, or "user=" for those without one. */
bool clauses_name_users(const struct clauses *clauses);
bool clauses_narrow_associations(const struct clauses *clauses);
bool clauses_select_branch(const struct clauses *clauses, const struct site *site,
                           const struct branch *branch);
bool clauses_select_account(const struct clauses *clauses, const struct association *account);
bool clauses_select_user(const struct clauses *clauses, const struct user *user);
bool clauses_select_qos(const struct clauses *clauses, const struct qos *qos);

/* ---- file_request.c ---- */

enum file_use { FILE_DUMPED, FILE_LOADED };

struct file_request {
    const char *file, *cluster; /* may be NULL */
    bool starts_clean;
    bool is_valid;
};

/* Both say what is wrong. */
struct file_request file_request_read(const struct strings *words, enum file_use use);
bool manager_may_use_files(struct manager *manager, enum file_use use);

/* ---- manager.c ---- */

/* Opens the cluster if need be, and begins a snapshot. */
const struct site *manager_site(struct manager *manager);

typedef bool manager_change(struct manager *manager, const struct clauses *clauses);

/* Works the change out, asks unless told not to, and commits. */
bool manager_apply(struct manager *manager, manager_change *change, const struct clauses *clauses);
/* Its parts: a write transaction with a fresh manager->site, the question, and the end of the transaction. */
void manager_begin(struct manager *manager);
bool manager_confirm(const struct manager *manager, const char *question);
void manager_commit(struct manager *manager);
/* Both say so, and give false. */
bool manager_deny(void);
bool manager_affect_nothing(void);
/* Adds the line to the report, and gives false. */
bool manager_give_up(struct manager *manager, const char *line);
bool manager_is_operator(const struct manager *manager);
/* An operator, or a coordinator of the account or of one above it. */
bool manager_may_run(const struct manager *manager, const char *account);
struct tree manager_tree(const struct manager *manager, const struct site *site,
                         const struct clauses *clauses);
/* Every user in the tree or the site, by name. */
struct strings manager_users(const struct site *site, const struct tree *tree);
struct user manager_user(const struct site *site, const char *name);
const char *admin_level_name(const struct user *user);
int64_t name_hash(const char *name);
/* From the name_hash() of each coordinator to the sorted struct strings of the accounts that name them. */
struct map coordinated_accounts(const struct site *site);
void account_add_coordinator(struct association *account, const char *user);
const char *default_qos_line(const struct site *site, const struct association *row);
/* "C = ref        A = physics    U = alice" */
const char *association_label(const struct site *site, const struct association *row, int account_width);
/* Adds that as a line of the report. */
void manager_report_association(struct manager *manager, const struct association *association);

/* ---- The verbs ---- */

/* Runs one command, from its verb on. The context is a struct manager. */
console_verb manager_run;
manager_change manager_add, manager_modify, manager_delete;
/* Modifies the associations without a word. Gives the complaint if that takes a default QoS away, or NULL. */
const char *manager_modify_quietly(struct manager *manager, const struct clauses *clauses);
bool manager_dump(struct manager *manager, const struct strings *words);
bool manager_load(struct manager *manager, const struct strings *words);
bool manager_show(struct manager *manager, const char *entity, const struct strings *words);

#endif
