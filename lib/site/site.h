/* A site: the nodes, partitions or queues, accounts, limits and rules of one cluster.
 * Bounds are UNLIMITED unless set. Durations are seconds and memory is megabytes, unless a name says so. */
#ifndef SITE_SITE_H
#define SITE_SITE_H

#include "site/accounts.h"
#include "site/exit_codes.h"
#include "site/hooks.h"
#include "site/node.h"
#include "site/partition.h"
#include "site/preemption.h"
#include "site/priority_keys.h"
#include "site/qos.h"

/* ---- Accounting ---- */

enum { SHARES_OF_PARENT = INT32_MAX }; /* Fairshare=parent */
enum { MAX_ARRAY_SIZE = 4000001 };     /* that a site can allow */
enum { MAX_ACCOUNTING_ITEMS = 5000 };  /* of users, and of associations */

/* An account (user is NULL), or one user's use of it. `account` and `user` may be wildcard patterns, for
 * sites that accept any name of a form; limits are still counted for each real name. */
struct association {
    const char *account;
    const char *user;
    const char *parent;    /* an account's; NULL for "root" */
    const char *partition; /* NULL: any */
    const char *description, *organization;
    int64_t id;
    int64_t shares;
    struct optional priority;
    struct strings qos; /* empty: inherited; "+name" and "-name" amend what is inherited */
    const char *default_qos;
    struct limits limits;
    struct settings other;

    /* An account's totals, which spare fair share from reading idle users. They leave out what has a pattern
     * in its names. A child with SHARES_OF_PARENT gives the shares of its own children in place of its own.
     */
    int64_t user_count;      /* its own users' associations */
    int64_t users_below;     /* those of its sub-accounts as well */
    int64_t shares_below;    /* of its users and its direct sub-accounts */
    int64_t shareless_below; /* users and accounts with no shares, at any depth */
};

enum admin_level { ADMIN_NONE, ADMIN_OPERATOR, ADMIN_FULL };

struct user {
    const char *name; /* may be a pattern */
    const char *default_account;
    enum admin_level admin_level;
};

struct reservation {
    const char *name;
    int64_t start, end;
    const char *node_names;
    struct numbers nodes;
    const char *partition;
    struct strings users, accounts, flags;
};

/* ---- Slot scheduling ---- */

enum resource_type {
    RESOURCE_INT,
    RESOURCE_DOUBLE,
    RESOURCE_MEMORY,
    RESOURCE_TIME,
    RESOURCE_BOOL,
    RESOURCE_STRING,
    RESOURCE_CSTRING,
    RESOURCE_RESTRING,
    RESOURCE_HOST
};
enum requestable { REQUESTABLE_YES, REQUESTABLE_NO, REQUESTABLE_FORCED };
enum consumable { CONSUMABLE_NO, CONSUMABLE_PER_SLOT, CONSUMABLE_PER_JOB };

/* What a job may ask for by name. Amounts of memory are in bytes. */
struct resource {
    const char *name, *shortcut;
    enum resource_type type;
    const char *relation; /* "<=", "==" or ">=" */
    enum requestable requestable;
    enum consumable consumable;
    const char *default_value;
    int64_t urgency;
};

enum allocation_rule { ALLOCATE_ONE_HOST, ALLOCATE_FILL_UP, ALLOCATE_ROUND_ROBIN, ALLOCATE_FIXED };

struct parallel_env {
    const char *name;
    int64_t slots;
    enum allocation_rule rule;
    int64_t slots_per_host;  /* for ALLOCATE_FIXED */
    bool control_slaves;     /* its jobs may start tasks with qrsh -inherit */
    bool job_is_first_task;  /* the script takes one of the slots for those */
    bool accounting_summary; /* they have no accounting records of their own */
};

/* Other values for a queue on some of its hosts, as in "slots 1,[@big=16]". */
struct queue_override {
    const char *queue;
    const char *host_names;
    struct settings values; /* by the queue's keys */
};

/* Empty `patterns` take everything. With `each`, written {...}, the limit holds for each match alone. */
struct quota_filter {
    struct strings patterns; /* a leading ! excludes */
    bool each;
};

/* Of the rules of one set, the first that matches applies. */
struct quota_rule {
    const char *set, *name, *description;
    bool disabled;
    struct quota_filter users, projects, parallel_envs, queues, hosts;
    const char *limit_text; /* "slots=6,h_vmem=24G" */
    struct limits limits;   /* slots are TRES_CPU; the rest are TRES_OTHER */
};

/* ---- What centres do in submit plugins and billing scripts ---- */

/* Conditions and rates are SQL, and other texts may hold {SQL}: see site/expression.h. */

/* Whose words refuse the job: the site's, or the scheduler's for such a mistake. */
enum rule_error { RULE_ERROR_SITE, RULE_ERROR_ACCOUNT, RULE_ERROR_QOS, RULE_ERROR_TIME };

struct rule {
    const char *condition; /* NULL: always */
    struct settings defaults, overrides;
    const char *rejection;
    enum rule_error error;
    const char *advice; /* shown by `mocksched check` */
    int64_t line;
};

struct charge {
    const char *condition;
    const char *per_hour;
};

enum budget_counts { COUNTS_ENDED, COUNTS_RUNNING, COUNTS_QUEUED };
enum budget_action { EXHAUSTED_REFUSE, EXHAUSTED_REMOVE };

struct budget {
    const char *account; /* may be a pattern */
    double hours;        /* of charge, unless the account has its own; 0 if the bounds are its GrpTRESMins */
    enum budget_counts counts;
    enum budget_action on_exhausted;
    const char *message;
};

/* ---- Software ---- */

struct module {
    const char *name; /* "gcc/13.2", or a pattern */
    const char *description;
    bool is_default; /* among its versions; otherwise the highest is */
    struct settings variables;
    struct settings paths; /* what goes in front of a list such as PATH */
};
struct modules {
    LIST_OF(struct module);
};

/* A file that lay beside the site file, such as job_submit.lua. */
struct companion {
    const char *name;
    const char *path; /* for messages */
    const char *text;
};

/* ---- The whole ---- */

enum part_limits { PART_LIMITS_NO, PART_LIMITS_ANY, PART_LIMITS_ALL };

enum usage_reset {
    RESET_NONE,
    RESET_NOW,
    RESET_DAILY,
    RESET_WEEKLY,
    RESET_MONTHLY,
    RESET_QUARTERLY,
    RESET_YEARLY
};

struct priority_weights {
    bool multifactor; /* otherwise first come, first served */
    int64_t age, association, fair_share, job_size, partition, qos;
    struct amounts tres;
    unsigned flags; /* enum priority_flag */
    bool favors_small;
    int64_t max_age, half_life;
    int64_t period; /* PriorityCalcPeriod */
    double decay;   /* what is left of use after one */
    enum usage_reset reset;
    bool fair_tree; /* otherwise the classic formula */
    int64_t dampening;
};

/* What only operators see of other users. */
enum private_data {
    PRIVATE_ACCOUNTS = 1 << 0,
    PRIVATE_EVENTS = 1 << 1,
    PRIVATE_JOBS = 1 << 2,
    PRIVATE_NODES = 1 << 3,
    PRIVATE_PARTITIONS = 1 << 4,
    PRIVATE_RESERVATIONS = 1 << 5,
    PRIVATE_USAGE = 1 << 6,
    PRIVATE_USERS = 1 << 7,
};

struct enforcement {
    bool associations, limits, qos, safe;
};

/* What jobs ask for: tasks on the nodes of partitions, or slots in queues. */
enum scheduler_kind { SCHEDULER_NODES, SCHEDULER_SLOTS };

/* Where schedulers differ in what the engine does for them. It asks these, and never for a dialect. */
struct habits {
    bool tasks_take_ids;          /* an array task gets a job id of its own */
    bool bounds_array_indexes;    /* MaxArraySize bounds the indexes, and not their number */
    bool folds_account_case;      /* a site's rules see an account in lower case */
    bool refuses_self_dependency; /* outright, and not as a circle */
    bool defers_dependencies;     /* they are not looked at while the job is held, or once one has failed */
    bool changes_running_limit;   /* a new time limit holds for a job that has started */
    bool terminates_first;        /* SIGTERM comes KillWait before SIGKILL */
    bool requeues_ended_jobs;     /* for MinJobAge */
};

/* Whether the short delays of a real cluster are left out: see engine/job/delays.h. */
enum timing { TIMING_INSTANT, TIMING_REAL };
/* In that order, then NULL. */
extern const char *const timing_names[];

struct site {
    const char *name;    /* MockName, else the file's base name */
    const char *summary; /* MockSummary */
    const char *dialect; /* MockDialect: see site/dialects.h */
    enum scheduler_kind scheduler;
    const struct site_source *source; /* see site/source.h */
    const char *cluster_name;
    const char *login_host;
    struct strings administrators; /* MockAdministrators, SlurmUser, and the dialect's usual name */

    bool simulate;         /* MockSimulate */
    bool accepts_any_name; /* MockAcceptAny: of user, account, project or QoS */
    bool takes_any_user;   /* MockAnyUser: limits hold, but nobody needs an association */
    bool grows;            /* MockGrow: see engine/admission/growth.h */
    bool lenient;          /* MockLenient: also takes what other makes of the scheduler take */
    struct habits habits;  /* its dialect's */
    bool auto_mpi;         /* MockAutoMpi: MPI programs run without being told how */
    bool enforce_memory;   /* MockEnforceMemory: on a job's real processes */
    bool names_nodes;      /* MockNodeNames: programs preload the library that gives them */
    int64_t max_real_jobs; /* MockMaxRealJobs */
    int64_t requeue_delay; /* MockRequeueDelay */
    enum timing timing;    /* MockTiming */

    int64_t first_job_id, max_array_size, max_job_count, min_job_age, kill_wait, over_time_limit;
    int64_t max_script_size, max_array_tasks;
    bool keeps_accounts; /* AccountingStorageType. Without it there are no QoS, associations or limits. */
    bool ignores_account_lists; /* of partitions, as Slurm does where it enforces no associations */
    bool measures_steps;        /* JobAcctGatherType: their CPU time and memory */
    unsigned private_data;      /* enum private_data */
    int64_t max_step_count, max_tasks_per_node, max_batch_requeue;
    int64_t kill_on_bad_exit, step_wait; /* srun's -K and --wait, unless it is told otherwise */
    struct hooks hooks;
    bool requeue_by_default, append_by_default, kill_invalid_dependents;
    struct resource_selection selection;
    bool allows_spec_override; /* AllowSpecResourcesUsage */
    bool disables_root_jobs;
    bool allocates_nodes;    /* select/linear */
    bool backfill;           /* later jobs may pass a blocked one */
    int64_t backfill_window; /* a blocked job keeps its nodes if it can start this soon; 0: never */
    int64_t backfill_depth;  /* jobs tried behind it */
    int64_t default_cpus_per_gpu;
    enum part_limits enforce_part_limits;
    struct enforcement enforce;
    struct memory_policy memory;
    struct priority_weights priority;
    struct preemption preemption;
    struct exit_codes requeue_exits, requeue_hold_exits;
    struct strings gres_types;
    struct strings tracked_tres; /* AccountingStorageTRES */
    struct amounts licenses;
    struct settings settings; /* every cluster-wide Key=Value as written, whether or not it has an effect */

    struct {
        LIST_OF(struct node); /* in hostlist order, and then those that a cluster has grown */
    } nodes;
    const struct node **nodes_by_name; /* NULL if that is their own order */
    struct {
        LIST_OF(struct node_set);
    } node_sets;
    struct {
        LIST_OF(struct partition);
    } partitions;
    struct accounts *accounts; /* with users and QoS: see site/accounts.h */
    struct {
        LIST_OF(struct reservation);
    } reservations;

    struct {
        LIST_OF(struct resource);
    } resources;
    struct {
        LIST_OF(struct parallel_env);
    } parallel_envs;
    struct {
        LIST_OF(struct quota_rule);
    } quota_rules;
    struct {
        LIST_OF(struct queue_override);
    } queue_overrides;
    struct strings projects, checkpoint_envs;
    struct settings host_groups; /* from "@name" to a host list */
    struct settings global_resources;

    struct {
        LIST_OF(struct rule);
    } rules;
    struct {
        LIST_OF(struct charge);
    } charges;
    struct {
        LIST_OF(struct budget);
    } budgets;
    struct {
        LIST_OF(struct companion);
    } companions;
    struct modules modules;
    struct strings commands;            /* MockCommands: extras for the cluster's bin/, from bin/site */
    struct settings variables;          /* MockVariable: given to jobs and printed by `mocksched env` */
    struct settings folders;            /* MockFolder: variables that name a folder inside the cluster's */
    struct settings default_folders;    /* MockDefaultFolder: the same, unless the user has set them */
    struct strings temporary_variables; /* MockJobTemp: they name a job's temporary folder, likewise */
};

/* Lookups give NULL, or -1 for an index, when there is no such thing. */
int64_t site_node_index(const struct site *site, const char *name);
/* Those of a host list, which may be NULL, that the site has. */
struct numbers site_node_indexes(const struct site *site, const char *list);
const struct partition *site_partition(const struct site *site, const char *name);
const struct partition *site_default_partition(const struct site *site);
const struct reservation *site_reservation(const struct site *site, const char *name);
/* When one next begins or ends, or UNLIMITED. */
int64_t site_next_reservation_change(const struct site *site, int64_t now);
/* By name or shortcut. */
const struct resource *site_resource(const struct site *site, const char *name);
const struct parallel_env *site_parallel_env(const struct site *site, const char *name);

#endif
