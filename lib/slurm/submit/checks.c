/* What a submitting command checks and works out before it turns to the controller. */
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

#include "base/files.h"
#include "cluster/host_names.h"
#include "slurm/submit/environment.h"
#include "slurm/submit/setters.h"
#include "slurm/text/times.h"

enum { MAX_FILE_SIZE = 16 << 20 };

/* ---- Memory and sharing ---- */

static bool check_memory(struct submission *submission)
{
    const struct {
        const char *name;
        enum memory_basis basis;
        int64_t megabytes;
    } options[] = {
        {"mem", MEMORY_PER_NODE, submission->memory_per_node},
        {"mem-per-cpu", MEMORY_PER_CPU, submission->memory_per_cpu},
        {"mem-per-gpu", MEMORY_PER_GPU, submission->memory_per_gpu},
    };
    struct request *request = &submission->request;
    int typed = 0, inherited = 0;
    for (size_t i = 0; i < COUNT_OF(options); i++) {
        const struct given_option *given = submission_given(submission, options[i].name);
        if (!given)
            continue;
        bool is_variable = given->origin.kind == ORIGIN_ENVIRONMENT;
        *(is_variable ? &inherited : &typed) += 1;
        if (is_variable && typed)
            continue;
        submission->origin = request->origins[ASPECT_MEMORY] = given->origin;
        request->memory_basis = options[i].basis;
        request->memory = options[i].megabytes;
    }
    if (typed > 1)
        return submission_fatal(submission,
                                "--mem, --mem-per-cpu, and --mem-per-gpu are mutually exclusive.");
    if (typed == 0 && inherited > 1)
        return submission_fatal(
            submission,
            "SLURM_MEM_PER_CPU, SLURM_MEM_PER_GPU, and SLURM_MEM_PER_NODE are mutually exclusive.");
    if (request->memory_basis == MEMORY_PER_CPU && request->memory == 0)
        request->memory_basis = MEMORY_PER_NODE;
    return true;
}

static bool check_sharing(struct submission *submission)
{
    submission_blame(submission, "thread-spec");
    if (submission_typed(submission, "core-spec") && submission_typed(submission, "thread-spec"))
        return submission_fatal(submission, "-S/--core-spec and --thred-spec options are mutually exclusive");
    if (submission_inherited(submission, "core-spec") && submission_inherited(submission, "thread-spec"))
        return submission_fatal(submission, "Both --core-spec and --thread-spec set using environment "
                                            "variables. Those options are mutually exclusive.");
    submission_blame(submission, "oversubscribe");
    return !submission_typed(submission, "exclusive") || !submission_typed(submission, "oversubscribe") ||
           submission_fatal(submission, "--exclusive and --oversubscribe options are mutually exclusive");
}

/* ---- Hints ---- */

static bool apply_hint(struct submission *submission)
{
    struct request *request = &submission->request;
    if (submission_given(submission, "threads-per-core") || submission_given(submission, "ntasks-per-core") ||
        submission_given(submission, "extra-node-info"))
        submission->hint = NULL;
    if (!submission->hint)
        return true;
    submission_blame(submission, "hint");
    struct strings hints = strings_fields(text_replace(submission->hint, ";", ","), ',');
    bool wants_all_threads = false;
    if (submission_typed(submission, "hint"))
        request->sockets_per_node = request->cores_per_socket = 0;
    list_each(hint, &hints) {
        if (text_equal_nocase(*hint, "help"))
            return submission_explain(submission, submission_row(submission, "hint"), STATUS_FAILURE);
        if (!text_is_among(*hint, "multithread nomultithread compute_bound memory_bound"))
            return submission_fail(submission, STATUS_FAILURE,
                                   "unrecognized --hint argument \"%s\", see --hint=help", *hint);
        wants_all_threads |= text_equal_nocase(*hint, "multithread");
        request->threads_per_core = !text_equal_nocase(*hint, "multithread");
        if (text_equal_nocase(*hint, "memory_bound"))
            request->cores_per_socket = 1;
    }
    if (wants_all_threads)
        request->takes_task_default = CHOICE_NO;
    return !wants_all_threads || !request->threads_per_core ||
           submission_fail(submission, STATUS_FAILURE,
                           "--ntasks-per-core (65535) can not be bigger than --threads-per-core (1)");
}

/* ---- Tasks ---- */

static bool check_tasks_per_gpu(struct submission *submission)
{
    static const char *const rivals[] = {"tres-per-task", "gpus-per-task", "gpus-per-socket",
                                         "ntasks-per-node"};
    if (!submission->request.tasks_per_gpu)
        return true;
    const struct given_option *per_gpu = submission_given(submission, "ntasks-per-gpu");
    const struct given_option *per_tres = submission_given(submission, "ntasks-per-tres");
    bool is_typed = submission_typed(submission, "ntasks-per-gpu");
    submission_blame(submission, per_gpu ? "ntasks-per-gpu" : "ntasks-per-tres");
    /* The two names of one option may differ only if one is typed, and then wins. */
    if (per_gpu && per_tres && strtoll(per_gpu->value, NULL, 10) != strtoll(per_tres->value, NULL, 10) &&
        is_typed == submission_typed(submission, "ntasks-per-tres"))
        return submission_fatal(
            submission,
            is_typed ? "Inconsistent values set to --ntasks-per-gpu=%s and --ntasks-per-tres=%s "
                     : "Inconsistent values set by environment variables SLURM_NTASKS_PER_GPU=%s and "
                       "SLURM_NTASKS_PER_TRES=%s ",
            per_gpu->value, per_tres->value);
    for (size_t i = 0; i < COUNT_OF(rivals); i++) {
        if (!submission_given(submission, rivals[i]))
            continue;
        const char *rival = submission_typed(submission, rivals[i])
                                ? text_format("--%s", rivals[i])
                                : text_format("SLURM_%s", text_upper(text_replace(rivals[i], "-", "_")));
        return submission_fatal(
            submission, "%s is mutually exclusive with --ntasks-per-gpu and SLURM_NTASKS_PER_GPU", rival);
    }
    return true;
}

/* The task count that follows from the nodes and their shape, or 0. */
static int64_t implied_tasks(const struct submission *submission)
{
    const struct request *request = &submission->request;
    int64_t nodes = larger_of(request->min_nodes, 1);
    bool is_fixed = request->min_nodes && request->min_nodes == request->max_nodes;
    bool is_srun = submission->submitter == SUBMITTER_SRUN;
    if (is_srun && !submission->is_step && !submission->details.nodes_given)
        is_fixed = true;
    if (request->tasks_per_node || is_srun)
        return is_fixed ? product_of(nodes, request->tasks_per_node) : 0;
    bool has_shape = request->sockets_per_node || request->cores_per_socket || request->threads_per_core;
    if (submission->details.nodes_given
            ? !is_fixed
            : !request->required_nodes && !submission_given(submission, "extra-node-info"))
        return 0;
    int64_t cores =
        product_of(larger_of(request->sockets_per_node, 1), larger_of(request->cores_per_socket, 1));
    return has_shape ? product_of(product_of(nodes, cores), larger_of(request->threads_per_core, 1)) : 0;
}

static void fit_nodes_to_tasks(struct submission *submission)
{
    struct request *request = &submission->request;
    if (!request->tasks)
        request->tasks = implied_tasks(submission);
    submission->details.tasks_given = request->tasks != 0;
    if (!request->tasks)
        return;
    if (request->tasks < request->min_nodes) {
        submission_blame(submission, "ntasks");
        submission_note(submission, NOTICE_WARNING,
                        "can't run %" PRId64 " processes on %" PRId64 " nodes, setting nnodes to %" PRId64,
                        request->tasks, request->min_nodes, request->tasks);
        request->min_nodes = request->max_nodes = request->tasks;
        request->node_counts = (struct numbers){0};
    }
    request->max_nodes = smaller_of(request->max_nodes, request->tasks);
}

static bool check_task_layout(struct submission *submission)
{
    const struct request *request = &submission->request;
    int64_t plane = submission->details.plane_size;
    submission_blame(submission, "ntasks-per-core");
    if (request->threads_per_core && request->tasks_per_core > request->threads_per_core)
        return submission_fail(submission, STATUS_FAILURE,
                               "--ntasks-per-core (%" PRId64
                               ") can not be bigger than --threads-per-core (%" PRId64 ")",
                               request->tasks_per_core, request->threads_per_core);
    submission_blame(submission, "distribution");
    if (plane && submission->submitter != SUBMITTER_SRUN && request->tasks &&
        product_of(larger_of(request->min_nodes, 1) - 1, plane) >= request->tasks)
        return submission_fail(submission, STATUS_FAILURE,
                               "Too few processes for the requested {plane,node} distribution");
    return true;
}

/* ---- The rest ---- */

static bool read_burst_buffer(struct submission *submission)
{
    struct buf content = {0};
    if (!submission->burst_buffer_file)
        return true;
    submission_blame(submission, "bbf");
    if (submission->details.burst_buffer)
        return submission_fail(submission, STATUS_FAILURE, "Cannot specify both --burst-buffer and --bbf");
    if (!file_read(submission->burst_buffer_file, MAX_FILE_SIZE, &content) || content.length == 0)
        return submission_fail(submission, STATUS_FAILURE, "Invalid --bbf specification");
    submission->details.burst_buffer = buf_text(&content);
    return true;
}

/* The cluster's clock is not known here, so a date is compared only with a date, and "now" with "now". */
static bool check_deadline(struct submission *submission)
{
    const char *begin = submission->begin, *deadline = submission->deadline;
    int64_t now = time(NULL), start = 0, end = 0;

    if (!begin || !deadline)
        return true;
    bool are_alike =
        (text_matches(begin, "[0-9][0-9][0-9][0-9]-*") && text_matches(deadline, "[0-9][0-9][0-9][0-9]-*")) ||
        (text_after_nocase(begin, "now") && text_after_nocase(deadline, "now"));
    slurm_time_parse(begin, now, LEAN_FUTURE, &start, NULL);
    slurm_time_parse(deadline, now, LEAN_FUTURE, &end, NULL);
    if (!are_alike || start <= end)
        return true;
    submission_blame(submission, "deadline");
    return submission_fail(submission, STATUS_FAILURE, "Incompatible begin and deadline time specification");
}

static bool check_verbosity(struct submission *submission)
{
    submission_blame(submission, "quiet");
    return !submission->quiet || !submission->verbosity ||
           submission_fail(submission, STATUS_FAILURE, "don't specify both --verbose (-v) and --quiet (-Q)");
}

static bool (*const checks[])(struct submission *submission) = {
    check_verbosity,  check_tasks_per_gpu, check_memory,      check_sharing,  resources_describe, apply_hint,
    node_lists_check, check_task_layout,   propagation_check, check_deadline, read_burst_buffer,
};

/* The options behind each part of a request, for `mocksched check`. check_memory() adds its own. */
static const char *const aspect_options[ASPECT_COUNT] = {
    [ASPECT_PARTITION] = "partition",
    [ASPECT_QOS] = "qos",
    [ASPECT_ACCOUNT] = "account",
    [ASPECT_NODES] = "nodes",
    [ASPECT_CPUS] = "ntasks ntasks-per-node tasks-per-node cpus-per-task cpus-per-gpu mincpus",
    [ASPECT_GPUS] = "gres gpus gpus-per-node gpus-per-task gpus-per-socket",
    [ASPECT_MEMORY] = "",
    [ASPECT_TIME] = "time",
    [ASPECT_SHARING] = "exclusive oversubscribe",
};

bool submission_check(struct submission *submission)
{
    struct request *request = &submission->request;
    list_each(given, &submission->given)
        for (int aspect = 0; aspect < ASPECT_COUNT; aspect++)
            if (text_is_among(given->row->name, aspect_options[aspect]))
                request->origins[aspect] = given->origin;
    /* An empty value takes back an earlier one. */
    const char **const values[] = {&request->constraint, &request->preference, &request->reservation};
    for (size_t i = 0; i < COUNT_OF(values); i++)
        if (text_empty(*values[i]))
            *values[i] = NULL;
    submission->details.time_limit_given = request->time_limit != 0;
    for (size_t i = 0; i < COUNT_OF(checks); i++)
        if (!checks[i](submission) && !submission_recover(submission))
            return false;
    fit_nodes_to_tasks(submission);
    submission->origin = (struct origin){0};
    return true;
}

/* ---- Against the site's settings ---- */

static bool setting_has(const struct site *site, const char *name, const char *word)
{
    struct strings words = strings_split(settings_get(&site->settings, name), ",");
    return strings_contain_nocase(&words, word);
}

static void check_specialised_cores(struct submission *submission, const struct site *site)
{
    bool in_threads =
        submission_given(submission, "thread-spec") && !submission_typed(submission, "core-spec");
    const char *option = in_threads                                  ? "--thread-spec"
                         : submission_given(submission, "core-spec") ? "-S"
                                                                     : NULL;
    if (!option)
        return;
    if (site->allows_spec_override) {
        submission->request.spec_basis = in_threads ? SPEC_THREADS : SPEC_CORES;
        submission->request.spec_count =
            in_threads ? submission->details.thread_spec : submission->details.core_spec;
        submission->request.sharing = SHARING_EXCLUSIVE;
        return;
    }
    submission_blame(submission, in_threads ? "thread-spec" : "core-spec");
    submission_note(submission, NOTICE_ERROR,
                    "Ignoring %s since it's not allowed by configuration (AllowSpecResourcesUsage = No)",
                    option);
    submission->details.core_spec = submission->details.thread_spec = 0;
}

static void default_gres_flag(struct slurm_details *details, const char *flag, const char *opposite)
{
    if (!strings_contain(&details->gres_flags, opposite))
        strings_add_once(&details->gres_flags, flag);
}

/* The second level of --distribution deals tasks to sockets. */
static bool choose_cores(struct submission *submission, const struct site *site)
{
    const char *distribution = text_or(submission->details.distribution, "");
    struct strings levels = strings_fields(text_slice(distribution, strcspn(distribution, ",")), ':');

    if (levels.count > 1 && text_is_among(levels.items[1], "block cyclic fcyclic"))
        submission->request.cores_in_blocks =
            text_equal_nocase(levels.items[1], "block") ? CHOICE_YES : CHOICE_NO;
    if (site->selection.enforces_gres_binding)
        default_gres_flag(&submission->details, "enforce-binding", "disable-binding");
    if (site->selection.one_task_per_sharing_gres)
        default_gres_flag(&submission->details, "one-task-per-sharing", "multiple-tasks-per-sharing");
    return true;
}

static bool check_sharing_gres(struct submission *submission, const struct site *site)
{
    submission_blame(submission, "gres-flags");
    return !strings_contain(&submission->details.gres_flags, "one-task-per-sharing") ||
           site->selection.multiple_sharing_gres ||
           submission_fail(submission, STATUS_BAD_OPTION,
                           "In order to use --gres-flags=one-task-per-sharing you must also have "
                           "SelectTypeParameters=MULTIPLE_SHARING_GRES_PJ in your slurm.conf");
}

static bool check_reserved_ports(struct submission *submission, const struct site *site)
{
    submission_blame(submission, "resv-ports");
    return submission->submitter == SUBMITTER_SRUN || !submission_given(submission, "resv-ports") ||
           submission_given(submission, "stepmgr") ||
           setting_has(site, "SlurmctldParameters", "enable_stepmgr") ||
           submission_fail(
               submission, STATUS_FAILURE,
               "Slurmstepd step management must be enabled to use --resv-ports for job allocations");
}

/* A thorough submission goes on without them. */
static bool check_resources(struct submission *submission, const struct site *site)
{
    if (resources_check(submission, site))
        return true;
    submission->request.gres.count = 0;
    return false;
}

static bool check_clusters(struct submission *submission, const struct site *site)
{
    struct strings errors = {0};
    const char *cluster = slurm_cluster_asked(site, submission->clusters);
    submission->details.cluster = text_equal(cluster, site->cluster_name) ? NULL : cluster;
    if (submission->clusters && !slurm_clusters_match(site, submission->clusters, &errors))
        submission->status = STATUS_FAILURE;
    submission_blame(submission, submission_given(submission, "cluster") ? "cluster" : "clusters");
    list_each(error, &errors)
        submission_note(submission, NOTICE_ERROR, "%s", *error);
    return submission->status == 0;
}

bool submission_check_site(struct submission *submission, const struct site *site)
{
    static bool (*const site_checks[])(struct submission * submission, const struct site *site) = {
        check_sharing_gres, choose_cores, check_reserved_ports, check_resources, check_clusters};
    submission->details.submit_host = site->login_host;
    submission->details.submit_session = getsid(0);
    check_specialised_cores(submission, site);
    for (size_t i = 0; i < COUNT_OF(site_checks); i++)
        if (!site_checks[i](submission, site) && !submission_recover(submission))
            return false;
    submission->origin = (struct origin){0};
    return true;
}
