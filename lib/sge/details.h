/* What a Grid Engine job carries besides its neutral request: commands show it, and the engine ignores it.
 *
 * In the request itself: partitions is the hard -q list; account is -P; min_slots and max_slots bound the -pe
 * ranges (both 1 without -pe); resources is the hard -l list, with h_rt also as time_limit; nice is -p
 * negated; begin is -a; requeue is -r; throttle is -tc; command is the script_file, and arguments its
 * job_args. work_dir is always set (the home folder by default), and input, output and error are the -i, -o
 * and -e paths that name no host. mail_events has MAIL_FAIL for "a", and mail_user is the whole -M list. */
#ifndef SGE_DETAILS_H
#define SGE_DETAILS_H

#include "base/list_search.h"
#include "cluster/exported_values.h"
#include "store/jobs.h"

/* Where a slot range such as "2-" ends. */
enum { SGE_OPEN_RANGE_END = 9999999 };

/* What stands for qrsh's command where that gives no name. */
#define SGE_CHECKPOINT_FOLDER "/tmp"
#define SGE_QRSH_NAME "QRSH"

/* One element of -o, -e, -i or -S. */
struct sge_path {
    const char *host; /* NULL: any */
    const char *path;
};
struct sge_paths {
    LIST_OF(struct sge_path);
};

struct sge_address {
    const char *user;
    const char *host; /* NULL if none was given */
};
struct sge_addresses {
    LIST_OF(struct sge_address);
};

/* The submitter's surroundings: sge_o_home and its kin. NULL where the variable was unset. */
struct sge_submitter {
    const char *home, *log_name, *path, *shell, *tz, *mail, *host;
};

/* -w, numbered as qstat shows it in verify_suitable_queues. */
enum sge_validation { VALIDATE_NONE, VALIDATE_WARN, VALIDATE_ERROR, VALIDATE_EMPTY_CLUSTER, VALIDATE_AS_IS };

/* The lists that qalter replaces. Values are stored: only append. */
enum sge_list {
    LIST_STDOUT_PATHS = 1 << 0,
    LIST_STDERR_PATHS = 1 << 1,
    LIST_STDIN_PATHS = 1 << 2,
    LIST_SHELLS = 1 << 3,
    LIST_HARD_RESOURCES = 1 << 4,
    LIST_SOFT_RESOURCES = 1 << 5,
    LIST_HARD_QUEUES = 1 << 6,
    LIST_SOFT_QUEUES = 1 << 7,
    LIST_MASTER_QUEUES = 1 << 8,
    LIST_MAIL = 1 << 9,
    LIST_HOLD_JIDS = 1 << 10,
    LIST_HOLD_JIDS_AD = 1 << 11,
    LIST_SLOT_RANGES = 1 << 12,
    LIST_BINDING = 1 << 13,
    LIST_VARIABLES = 1 << 14,
};

/* The command that gave the job a login shell to run. Values are stored: only append. */
enum sge_login { LOGIN_NONE, LOGIN_QLOGIN, LOGIN_QRSH };

struct sge_details {
    struct sge_submitter submitter;
    const char *account;          /* -A; NULL is shown as "sge" */
    const char *cwd;              /* -cwd or -wd, as typed; NULL without them */
    const char *directive_prefix; /* -C; NULL without it */
    struct sge_paths stdout_paths, stderr_paths, stdin_paths, shells;
    /* For a restored job: the -o and -e paths that were folders when it was saved. "" stands for its -wd. */
    struct strings folders;
    bool merge, notify, reserve;
    bool binary, no_shell, immediate; /* -b y, -shell n, -now y */
    bool no_input;                    /* qrsh -nostdin */
    enum sge_login login;
    bool no_mail;          /* -m n */
    bool names_recipients; /* -M */
    struct sge_addresses mail_list;
    struct ranges slot_ranges;              /* -pe's, in the order shown; they may overlap */
    struct range task_range;                /* -t as shown: `last` need not be on the step; zero without it */
    struct strings hold_jids, hold_jids_ad; /* as typed; request.dependencies has what they resolved to */
    struct settings context;                /* a value may be NULL */
    struct settings variables;              /* read them with sge_job_variables() */
    int64_t job_share, override_tickets;
    int64_t deadline;            /* -dl, which only raises urgency */
    const char *checkpoint_when; /* -c's letters */
    int64_t checkpoint_interval;
    const char *binding; /* as qstat -j shows it; NULL is "NONE" */
    enum sge_validation validation;
    int64_t version;             /* how often something that the scheduler reads was changed */
    unsigned altered_lists;      /* enum sge_list: qstat -xml names their elements otherwise */
    int64_t notify_from_restart; /* qalter -notify does not reach the attempt that is running */
};

struct sge_details sge_details_of(const struct request *request);
void sge_details_store(struct request *request, const struct sge_details *details);
void sge_details_hide_variables(struct request *request, struct exported_values *values);
void sge_details_mask_values(struct request *request, const struct exported_values *values);

/* The job's env_list in order, with a NULL value where there is none. Values that were taken from the
 * submitter's environment may be secrets, so only the payload holds them. */
struct settings sge_job_variables(const struct sge_details *details, const struct payload *payload);

/* The path for that host, else the one without a host, else NULL. */
const char *sge_path_on(const struct sge_paths *paths, const char *host);

#endif
