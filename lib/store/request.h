/* What a job asks for, in terms that both dialects share. Zero, NULL or empty means "not given". */
#ifndef STORE_REQUEST_H
#define STORE_REQUEST_H

#include "base/ranges.h"
#include "site/site.h"

#define NO_TASK (-1)

enum job_kind {
    JOB_BATCH,      /* the runner starts its script */
    JOB_ALLOCATION, /* the command that submitted it (srun, salloc) is its shepherd */
};

enum memory_basis { MEMORY_UNSET, MEMORY_PER_NODE, MEMORY_PER_CPU, MEMORY_PER_GPU };
enum sharing { SHARING_DEFAULT, SHARING_EXCLUSIVE, SHARING_BY_USER, SHARING_OVERSUBSCRIBE };
enum choice { CHOICE_UNSET, CHOICE_NO, CHOICE_YES };
/* What a job leaves to the system on each node: as the node has it, or a number of cores or threads. */
enum spec_basis { SPEC_AS_NODE, SPEC_CORES, SPEC_THREADS };
enum gres_basis { GRES_PER_NODE, GRES_PER_JOB, GRES_PER_TASK, GRES_PER_SOCKET };

struct gres_request {
    const char *name, *type;
    int64_t count;
    enum gres_basis basis;
};

enum dependency_kind {
    AFTER_START,
    AFTER_END,
    AFTER_SUCCESS,
    AFTER_FAILURE,
    AFTER_SAME_TASK_SUCCESS,
    AFTER_SAME_TASK_END,
    AFTER_NAMESAKES, /* singleton */
};

enum dependency_state { DEPENDENCY_OPEN, DEPENDENCY_MET, DEPENDENCY_FAILED };

struct dependency {
    enum dependency_kind kind;
    int64_t id;
    int64_t task;  /* NO_TASK for the whole job or array */
    int64_t delay; /* after the start */
    bool on_array; /* set by the engine */
    enum dependency_state state;
    bool is_resolved; /* its job was looked up, and may since have been forgotten */
    bool is_unknown;  /* the controller knew no such job, so there is nothing to wait for */
};
struct dependencies {
    LIST_OF(struct dependency);
};

enum signal_target {
    TARGET_STEPS,  /* the tasks of every step, or of one */
    TARGET_SCRIPT, /* the batch script's own process */
    TARGET_ALL,    /* the script, its descendants and the steps */
};

/* Sent `lead` seconds before the time limit. */
struct warning {
    int signal;
    int64_t lead;
    enum signal_target target;
};

enum mail_event {
    MAIL_BEGIN = 1 << 0,
    MAIL_END = 1 << 1,
    MAIL_FAIL = 1 << 2,
    MAIL_REQUEUE = 1 << 3,
    MAIL_SUSPEND = 1 << 4,
    MAIL_INVALID_DEPEND = 1 << 5,
    MAIL_STAGE_OUT = 1 << 6,
    MAIL_TIME_LIMIT = 1 << 7,
    MAIL_TIME_LIMIT_90 = 1 << 8,
    MAIL_TIME_LIMIT_80 = 1 << 9,
    MAIL_TIME_LIMIT_50 = 1 << 10,
    MAIL_ARRAY_TASKS = 1 << 11,
};

/* What a partition's defaults and bounds for memory have made of a request. */
struct memory_sizing {
    enum memory_basis default_basis; /* while the request still has these two, it named no memory */
    int64_t default_memory;
    int64_t cpus;      /* shown as the least in all, where MaxMemPerCPU has changed that */
    int64_t task_cpus; /* as asked, where it has split the memory of each over more */
    int64_t node_cpus; /* a node's least, where it or DefCpuPerGPU has raised a task's but not that */
};

struct simulation {
    bool enabled;
    int64_t duration; /* UNLIMITED: as long as its time limit, and it succeeds */
    int exit_code;
};

/* Where a value came from, for `mocksched check`. Not stored. */
enum origin_kind { ORIGIN_DEFAULT, ORIGIN_DIRECTIVE, ORIGIN_ENVIRONMENT, ORIGIN_COMMAND_LINE, ORIGIN_RULE };
enum aspect {
    ASPECT_PARTITION,
    ASPECT_QOS,
    ASPECT_ACCOUNT,
    ASPECT_NODES,
    ASPECT_CPUS,
    ASPECT_GPUS,
    ASPECT_MEMORY,
    ASPECT_TIME,
    ASPECT_SHARING,
    ASPECT_COUNT
};
struct origin {
    enum origin_kind kind;
    int line; /* of the script, or of the site file for a rule */
};

struct request {
    enum job_kind kind;
    const char *user;
    const char *name;
    const char *account; /* Grid Engine's project */
    const char *qos;
    struct strings partitions; /* queues may be patterns, and QUEUE@HOST */
    const char *reservation;

    /* Tasks on nodes */
    int64_t min_nodes, max_nodes;
    struct numbers node_counts; /* the only sizes allowed, ascending */
    int64_t tasks, tasks_per_node, tasks_per_core, tasks_per_socket, tasks_per_gpu;
    int64_t overruled_tasks; /* a count that gave way to another, and still decides the CPUs */
    int64_t cpus_per_task, cpus_per_gpu, min_cpus_per_node;
    int64_t stated_cpus;   /* in all, where a site's script has changed the counts but not that */
    bool cpus_follow_gpus; /* cpus_per_task comes from a default for each GPU */
    int64_t sockets_per_node, cores_per_socket, threads_per_core;
    enum choice takes_task_default; /* YES: tasks_per_core is the site's; NO: the job opted out of that */
    enum choice cores_in_blocks;    /* and not from each socket in turn */
    enum spec_basis spec_basis;
    int64_t spec_count;
    enum memory_basis memory_basis;
    int64_t memory; /* megabytes; 0 per node is all of it */
    struct memory_sizing sizing;
    int64_t tmp_disk;
    struct {
        LIST_OF(struct gres_request);
    } gres;
    enum choice binds_gres; /* its CPUs must be on the sockets of its GPUs */
    struct amounts licenses;
    const char *constraint, *preference;
    const char *required_nodes, *excluded_nodes; /* host lists */
    enum sharing sharing;
    bool overcommit, contiguous, spread, fewest_nodes;

    /* Slots in queues. A request is placed this way if min_slots is set. */
    int64_t min_slots, max_slots;
    struct ranges slot_counts; /* if not every count between those will do; these runs may overlap */
    const char *parallel_env;  /* may be a pattern */
    const char *checkpoint_env;
    struct settings resources; /* by full name, with values as typed */
    struct strings preferred_partitions;
    struct settings preferred_resources;
    struct strings leader_partitions; /* where a parallel job's first slot must be */

    int64_t time_limit, time_min; /* may be UNLIMITED */
    int64_t begin, deadline;
    struct warning warning;
    int64_t nice;     /* subtracted from the priority */
    int64_t priority; /* an administrator's, in place of the computed one */
    bool held;
    bool immediate; /* it starts now or never, and so needs an interactive queue */
    enum choice requeue, kill_on_invalid_dependency;
    struct dependencies dependencies;
    bool any_dependency; /* one that is met is enough */

    struct ranges array; /* as submitted */
    int64_t throttle;

    /* A heterogeneous job's components have consecutive ids, from het_leader, and start together. */
    int64_t het_leader, het_offset, het_size;

    struct simulation simulation;
    bool is_restored;     /* it came from a snapshot, so no path that it names may be looked at */
    unsigned mail_events; /* enum mail_event */
    const char *mail_user;
    const char *comment;
    const char *work_dir, *submit_dir;
    const char *input, *output, *error; /* patterns as given */
    const char *command;                /* the script's path, or the binary */
    struct strings arguments;           /* the script's */
    struct strings submit_argv;         /* command name first */
    int umask;
    const char *temporary_dir; /* the submitter's TMPDIR */
    int64_t process_limit;     /* and soft limit on processes */
    const char *details;       /* what only the dialect reads, as JSON: see base/record.h */

    struct origin origins[ASPECT_COUNT];
};

#endif
