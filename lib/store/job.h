/* A row of the job table: a job, one array task, or all of an array's tasks that have not been split off.
 * A requeue leaves the finished attempt behind as a superseded row, so the table is also the history.
 * Times are seconds on the cluster's clock; 0 means "not yet". Enum values are stored: only append. */
#ifndef STORE_JOB_H
#define STORE_JOB_H

#include "site/gres_devices.h"
#include "store/request.h"

enum job_state {
    JOB_PENDING,
    JOB_RUNNING,
    JOB_SUSPENDED,
    JOB_COMPLETED,
    JOB_FAILED,
    JOB_CANCELLED,
    JOB_TIMEOUT,
    JOB_NODE_FAIL,
    JOB_PREEMPTED,
    JOB_OUT_OF_MEMORY,
    JOB_DEADLINE,
    JOB_REQUEUED, /* only while completing, or superseded */
};

/* Why a job waits. It is kept when a pending job is cancelled. */
enum reason {
    REASON_NONE,
    REASON_PRIORITY,
    REASON_RESOURCES,
    REASON_HELD_BY_USER,
    REASON_HELD_BY_ADMIN,
    REASON_REQUEUED_HELD,
    REASON_LAUNCH_FAILED,
    REASON_ERROR_STATE,
    REASON_BEGIN_TIME,
    REASON_DEPENDENCY,
    REASON_DEPENDENCY_NEVER,
    REASON_ARRAY_THROTTLE,
    REASON_LIMIT, /* see job.limit */
    REASON_LICENSES,
    REASON_RESERVATION,
    REASON_PARTITION_DOWN,
    REASON_PARTITION_INACTIVE,
    REASON_PARTITION_TIME,
    REASON_PARTITION_NODES,
    REASON_PARTITION_CONFIG,
    REASON_ACCOUNT_NOT_ALLOWED,
    REASON_QOS_NOT_ALLOWED,
    REASON_INVALID_ACCOUNT,
    REASON_INVALID_QOS,
    REASON_BAD_CONSTRAINTS,
    REASON_REQUIRED_NODE_UNAVAILABLE, /* one that it names is drained or down */
    REASON_NODES_UNAVAILABLE,         /* too few are up, or other partitions' jobs come first */
    REASON_NODES_RESERVED,            /* it would run into a reservation */
    REASON_REAL_JOB_CAP,              /* MockMaxRealJobs or cluster.real_cap; shown as a lack of resources */
    REASON_START_DELAYED,             /* a fault; shown as waiting its turn */
    REASON_DEADLINE,
    REASON_MEMORY_LIMIT,
    REASON_JUST_QUEUED, /* it has room, and waits for job.first_start */
};

enum hold {
    HOLD_USER = 1 << 0,
    HOLD_OPERATOR = 1 << 1,
    HOLD_ADMIN = 1 << 2,
    HOLD_REQUEUED = 1 << 3,
    HOLD_LAUNCH_FAILED = 1 << 4,
    HOLD_ERROR = 1 << 5,        /* see job.error_text */
    HOLD_SPECIAL_EXIT = 1 << 6, /* beside HOLD_REQUEUED: shown as a state of its own */
};

enum limit_owner { OWNER_QOS, OWNER_ASSOCIATION, OWNER_QUOTA };

/* A limit in a job's way, with the numbers at the time. */
struct limit_hit {
    enum limit_owner owner;
    const char *owner_name;
    struct limit limit;
    int64_t used, asked;
};

struct tres {
    int64_t cpus, memory, nodes, billing, gpus;
    struct amounts other; /* named as for TRES_OTHER */
};

/* A job's part of one node, or of one queue on it. */
struct share {
    int64_t node;          /* index into site.nodes */
    int64_t cpus;          /* or slots */
    struct ranges cpu_ids; /* only where it matters which they are; may be more than `cpus` */
    int64_t tasks;
    int64_t memory;
    int64_t gpu_mask;     /* bit N: the node's Nth GPU */
    struct amounts other; /* other gres and consumables */
    const char *queue;    /* only for slots */
    struct device_uses devices;
};

enum { GPU_BITS = 63 };

static inline int64_t gpus_count(int64_t mask)
{
    return __builtin_popcountll((uint64_t)mask);
}

/* `count` of the GPUs in `mask`, after its first `skipped`. */
int64_t gpus_take(int64_t mask, int64_t skipped, int64_t count);

struct allocation {
    const char *partition;    /* for slots, the first share's queue */
    const char *node_names;   /* folded */
    const char *parallel_env; /* as granted */
    bool whole_nodes;
    bool is_oversubscribed; /* other jobs may be given the same CPUs */
    bool is_for_one_user;   /* its partition keeps other users off the nodes */
    struct {
        LIST_OF(struct share);
    } shares; /* the script runs on the first */
    struct tres tres;
    double charge_per_hour;
};

/* Measured on real processes. */
struct usage {
    int64_t user_microseconds, system_microseconds;
    int64_t max_rss_kb, max_vmem_kb;
    int64_t minor_faults, major_faults, blocks_in, blocks_out, voluntary_switches, forced_switches;
};

enum launch_failure {
    LAUNCH_OK,
    LAUNCH_NO_FILE,
    LAUNCH_NO_WORK_DIR,
    LAUNCH_NO_PROGRAM,
    LAUNCH_NO_PROCESS,
    LAUNCH_PROLOG_FAILED,
    LAUNCH_CONTROLLER_PROLOG_FAILED
};

/* What becomes of the job after an attempt. */
enum requeue_mode {
    REQUEUE_NONE,
    REQUEUE_PENDING,
    REQUEUE_HELD,
    REQUEUE_LAUNCH_HELD,
    REQUEUE_ERROR_STATE,
    REQUEUE_SPECIAL_EXIT,
    REQUEUE_EXIT_HELD /* for its exit code: a special exit that counts as its owner's hold */
};

/* How the script, or a step, ended. */
struct outcome {
    int exit_code;
    int signal; /* that killed it, or 0 */
    enum launch_failure launch_failure;
    const char *message; /* becomes job.error_text with REQUEUE_ERROR_STATE */
    struct usage usage;
};

/* What another job has done to this attempt, to make room for itself. */
struct preempted {
    enum preempt_action action; /* PREEMPT_UNSET if nothing, and once it is resumed */
    int64_t by;                 /* that job's family */
    int64_t time;               /* 0 for a suspension */
    int64_t run_time;           /* at which its grace time is over */
};

/* From when a pending job's priority grows with its age. All zeroes: from its eligible time. */
struct accrual {
    bool is_limited;
    int64_t time;                   /* 0 while it has no place under the limits */
    int64_t last_task;              /* that has one */
    int64_t last_of_age, next_time; /* see engine/accounting/accrual.c */
};

enum { ATTEMPT_ID_SIZE = 37 };

/* Every other subqueue is a queue of pending jobs that only wait their turn. */
enum { SUBQUEUE_NONE, SUBQUEUE_ALLOCATED };

struct job {
    int64_t key; /* of the row */
    /* Unless site.habits.tasks_take_ids, every task has the array's id. If so, the last one to be split off
     * has. */
    int64_t id;
    int64_t array_id;    /* 0 outside an array */
    int64_t task;        /* NO_TASK outside an array, and for unsplit tasks */
    struct ranges tasks; /* the unsplit tasks that this row stands for */
    bool superseded;     /* an earlier attempt of a requeued job */

    struct request request;  /* after admission: the site's rules and defaults are in it */
    struct tres wanted;      /* the least that the request amounts to */
    double wanted_charge;    /* an hour of that */
    bool has_partition_time; /* its time limit is only its partition's maximum, and changes with that */
    bool has_dropped_tasks;  /* some of its array's were cancelled, and left no row */
    int64_t trial_nodes;     /* that admission's trial placement took, or 0 */

    enum job_state state;
    /* The state is final but its processes are still being ended. It keeps its resources until they are. */
    bool completing;
    bool has_ended_itself; /* and was not stopped */
    /* Its own are gone and `outcome` is final. While it is completing, `attempt` names its epilogs' run. */
    bool has_reached_epilog;
    enum requeue_mode requeue_mode; /* while completing, and on a superseded row */
    enum reason reason;
    enum reason last_obstacle; /* the last reason other than waiting its turn; kept after the start */
    struct limit_hit limit;    /* for REASON_LIMIT */
    unsigned holds;            /* enum hold */
    const char *error_text;
    const char *cancelled_by;
    const char *admin_comment;

    int64_t submit_time, eligible_time, start_time, end_time;
    int64_t suspend_time;      /* of the last suspension or resumption */
    int64_t suspended_seconds; /* in suspensions that are over */
    struct accrual accrual;
    int64_t restarts;
    int64_t requeue_time; /* when this attempt joined the queue, if it is not the first */
    int64_t priority;     /* when it started; see engine_priority() */
    int64_t time_limit;   /* as granted; see job_time_limit() */
    bool backfilled;
    struct preempted preempted;

    struct allocation allocation; /* empty until it starts; kept afterwards */
    const char *attempt;          /* a UUID, for an attempt with real processes */
    bool claimed;                 /* by a shepherd */
    bool was_real; /* it is simulated only since its cluster was restored from a snapshot, after its end */
    struct outcome outcome;
    int64_t steps_started;

    /* The engine's own */
    int64_t start_millisecond; /* within start_time, so that short limits are exact */
    struct warning warning;    /* as granted */
    bool warned;
    int64_t ending_fault;   /* the fault that will end this attempt */
    struct numbers faults;  /* that have struck it, in any attempt */
    bool has_fixed_outcome; /* by a fault, whatever its processes report */
    bool is_delay_decided;
    int64_t delay_fault, delayed_until, delay_polls;
    /* See engine/job/delays.h */
    int64_t first_start; /* before which it does not start */
    bool is_in_transfer; /* it has started, and its node has yet to say so */
    int64_t leave_time;  /* in milliseconds, while it is completing with no process left */
    int64_t review_time; /* when a pending job is to be looked at again, or 0 */
    int64_t due;         /* of its next event, in milliseconds */
    int64_t subqueue;    /* see engine/scheduler/queue.h */
    int64_t rank;
};

struct jobs {
    LIST_OF(struct job *);
};

/* "PENDING", "NODE_FAIL": for mocksched's own reports. */
const char *job_state_name(enum job_state state);
/* As sbatch takes it: "afterok". */
const char *dependency_kind_name(enum dependency_kind kind);
/* Pending, running, suspended or completing. */
bool job_is_active(const struct job *job);
/* Running, suspended or completing. */
bool job_holds_resources(const struct job *job);
/* Suspended by preemption. */
bool job_is_displaced(const struct job *job);
/* Of a job that holds resources: false while it is suspended for any other cause. */
bool job_holds_cpus(const struct job *job);
bool job_is_simulated(const struct job *job);
/* For what is told of it: whether it has, or had, real processes. */
bool job_ran_for_real(const struct job *job);
/* The array's id for its tasks, else the job's: what users know it by. */
int64_t job_family(const struct job *job);
/* How many jobs this row stands for. */
int64_t job_count(const struct job *job);
/* How many places it has under limits on accrual. */
int64_t job_accruing_count(const struct job *job);
/* 0 if it has gained no age. */
int64_t job_accrue_time(const struct job *job);
/* Without suspensions. */
int64_t job_run_time(const struct job *job, int64_t now);
/* As granted once it has started, else as asked; UNLIMITED if there is none. */
int64_t job_time_limit(const struct job *job);
/* How long it may run: its time limit, or up to the end of its grace time. */
int64_t job_allowed_time(const struct job *job);
/* When that is over, or UNLIMITED. */
int64_t job_limit_time(const struct job *job, int64_t now);
/* The granted partition, else those asked for, joined with commas. */
const char *job_partition(const struct job *job);
/* In the site's hours, so far. */
double job_charge(const struct job *job, int64_t now);
/* Rewinds the row to how it stood at `time`. False if it did not exist yet. */
bool job_rewind(struct job *job, int64_t time);
/* A deep copy in the current pool. */
struct job *job_copy(const struct job *job);

int64_t tres_get(const struct tres *tres, enum tres_kind kind, const char *name);

#endif
