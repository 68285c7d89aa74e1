/* The options that only srun has. */
#include <ctype.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/files.h"
#include "machine/programs.h"
#include "slurm/srun/invocation.h"
#include "slurm/srun/mpi/mpi.h"
#include "slurm/submit/setters.h"

enum { RECOMMENDED_THREADS = 60, MAX_TREE_WIDTH = 65533 };

static bool set_count(const struct option_row *row, const char *value, void *target)
{
    int64_t unused;
    return component_read_number(target, text_format("--%s", row->name),
                                 text_empty(value) && row->value_optional ? "1" : value, row->tag,
                                 row->offset ? option_member(row, target) : &unused);
}

static bool set_wait(const struct option_row *row, const char *value, void *target)
{
    return !*value || set_count(row, value, target);
}

static bool set_threads(const struct option_row *row, const char *value, void *target)
{
    int64_t threads;
    if (!component_read_number(target, "--threads", value, row->tag, &threads))
        return false;
    if (threads > RECOMMENDED_THREADS)
        submission_note(target, NOTICE_ERROR,
                        "Thread value --threads=%" PRId64 " exceeds recommended limit of %d", threads,
                        RECOMMENDED_THREADS);
    return true;
}

static bool set_tree_width(const struct option_row *row, const char *value, void *target)
{
    int64_t width;
    return text_equal_nocase(value, "off") ||
           (text_to_number(value, &width) && width >= 0 && width <= MAX_TREE_WIDTH) ||
           submission_fail(target, STATUS_BAD_OPTION, "Invalid --%s value: %s", row->name, value);
}

static bool set_compression(const struct option_row *row, const char *value, void *target)
{
    (void)row;
    if (!text_empty(value) && !text_is_among(value, "lz4 none"))
        submission_note(target, NOTICE_ERROR, "Compression type '%s' unknown, disabling compression support.",
                        value);
    return true;
}

static bool set_send_libs(const struct option_row *row, const char *value, void *target)
{
    (void)row, (void)target;
    return !value || text_is_among(value, "yes y no n");
}

static bool set_het_groups(const struct option_row *row, const char *value, void *target)
{
    struct ranges groups;
    if (component_parse_groups(value, &groups))
        return option_set_text(row, value, target);
    submission_note(target, NOTICE_ERROR, "_parse_single_range: Invalid range: `%s'", value);
    return submission_fail(target, STATUS_FAILURE, "Invalid --het-group value: %s", value);
}

static bool set_job_id(const struct option_row *row, const char *value, void *target)
{
    const char *dot = strchr(value, '.');
    if (dot && !isdigit((unsigned char)dot[1]) && !text_is_among(dot + 1, "batch extern interactive"))
        return submission_fatal(target, "Bad step specified: %s", text_slice(value, (size_t)(dot - value)));
    return option_set_text(row, value, target);
}

static bool set_pty(const struct option_row *row, const char *value, void *target)
{
    int64_t descriptor;
    if (value && !text_to_number(value, &descriptor))
        return submission_fatal(target, "--pty=%s must be numeric file descriptor", value);
    return option_set_flag(row, NULL, target);
}

static bool read_binding_word(struct component *component, const struct option_row *row, const char *word)
{
    struct submission *submission = &component->submission;
    const char *kind = text_or(binding_list_kind(word, "cpu"), binding_list_kind(word, "ldom"));
    if (text_is_among(word, "v verbose q quiet")) {
        component->cpu_bind_verbose = text_is_among(word, "v verbose");
    } else if (text_is_among(word, "rank")) {
        submission_note(submission, NOTICE_INFO, "Ignoring --cpu-bind=rank. Rank binding is obsolete.");
    } else if (text_is_among(word, "no none rank_ldom sockets cores threads ldoms")) {
        component->cpu_bind_type = text_is_among(word, "no") ? "none" : text_lower(word);
    } else if (text_is_among(word, "socket core thread ldom")) {
        component->cpu_bind_type = text_format("%ss", text_lower(word));
    } else if (kind) {
        component->cpu_bind_type = text_format("%s:", kind);
        component->cpu_bind_list = binding_read_list(submission, "cpu-bind", kind, word);
        return component->cpu_bind_list != NULL;
    } else {
        return submission_fail(submission, STATUS_FAILURE, "unrecognized --%s argument \"%s\"",
                               text_replace(row->name, "_", "-"), word);
    }
    return true;
}

static bool set_cpu_bind(const struct option_row *row, const char *value, void *target)
{
    struct component *component = target;
    struct strings words = binding_words(value);
    component->cpu_bind_list = NULL;
    list_each(word, &words) {
        if (text_is_among(*word, "help"))
            return submission_explain(target, submission_row(target, "cpu-bind"), STATUS_FAILURE);
        if (!read_binding_word(component, row, *word))
            return submission_fatal(target, "Failed to parse --cpu-bind= values.");
    }
    return true;
}

#define FLAG(member) .set = option_set_flag, .offset = COMPONENT_AT(member)
#define TEXT(member) .set = option_set_text, .offset = COMPONENT_AT(member)
#define IGNORED .support = OPTION_NO_EFFECT

static const struct option_row own_rows[] = {
    {.name = "bcast",
     .value = "PATH",
     .value_optional = true,
     .env = "SLURM_BCAST",
     .help = "run a copy of the program: at this absolute path, or in the working folder"},
    {.name = "bcast-exclude",
     .value = "PATHS",
     .env = "SLURM_BCAST_EXCLUDE",
     .help = "folders whose libraries --send-libs leaves out"},
    {.name = "compress",
     .value = "TYPE",
     .value_optional = true,
     .env = "SLURM_COMPRESS",
     IGNORED,
     .set = set_compression,
     .help = "compress what --bcast copies"},
    {.name = "cpu-bind",
     .value = "TYPE",
     .env = "SLURM_CPU_BIND",
     IGNORED,
     .set = set_cpu_bind,
     .help = "[quiet|verbose,] then none, cores, threads, sockets, ldoms, map_cpu:LIST or mask_cpu:LIST; it "
             "only sets the tasks' variables"},
    {.name = "cpu_bind", .value = "TYPE", IGNORED, .set = set_cpu_bind},
    {.name = "debugger-test", .support = OPTION_REFUSED, .help = "stop the tasks for a parallel debugger"},
    {.name = "disable-status",
     .letter = 'X',
     .env = "SLURM_DISABLE_STATUS",
     FLAG(disable_status),
     .help = "pass Ctrl-C to the tasks instead of showing their state"},
    {.name = "epilog",
     .value = "PROGRAM",
     .env = "SLURM_EPILOG",
     TEXT(epilog),
     .help = "run this after the step, with the step's command as arguments"},
    {.name = "exact",
     .env = "SLURM_EXACT",
     FLAG(exact),
     .help = "take only the CPUs that the tasks need, so that other steps can run"},
    {.name = "external-launcher",
     FLAG(overlap),
     .help = "start an MPI launcher's daemons, sharing the job's resources"},
    {.name = "het-group",
     .value = "LIST",
     .set = set_het_groups,
     .offset = COMPONENT_AT(het_groups),
     .help = "the components of a heterogeneous job to run on"},
    {.name = "immediate",
     .letter = 'I',
     .value = "SECONDS",
     .value_optional = true,
     .set = component_set_immediate,
     .offset = COMPONENT_AT(immediate),
     .help = "fail unless the resources are free at once, or this soon"},
    {.name = "interactive", FLAG(overlap), .help = "a shell's step, which shares the job's resources"},
    {.name = "jobid",
     .value = "ID",
     .env = "SLURM_JOB_ID",
     .set = set_job_id,
     .offset = COMPONENT_AT(job_id),
     .help = "run a step of this job"},
    {.name = "kill-on-bad-exit",
     .letter = 'K',
     .value = "0|1",
     .value_optional = true,
     .env = "SLURM_KILL_BAD_EXIT",
     .set = set_count,
     .offset = COMPONENT_AT(kill_on_bad_exit),
     .help = "end the step when a task fails"},
    {.name = "label",
     .letter = 'l',
     .env = "SLURM_LABELIO",
     FLAG(label),
     .help = "put the task's number before each line of output"},
    {.name = "mpi",
     .value = "TYPE",
     .env = "SLURM_MPI_TYPE",
     TEXT(mpi),
     .help = "how MPI programs learn their ranks: none, pmi2 (MPICH), pmix (Open MPI), or list"},
    {.name = "msg-timeout",
     .value = "SECONDS",
     IGNORED,
     .set = set_count,
     .tag = 1,
     .help = "how long to wait for a daemon's answer"},
    {.name = "multi-prog", FLAG(multi_prog), .help = "COMMAND is a file that gives each task its program"},
    {.name = "no-allocate", .letter = 'Z', .support = OPTION_REFUSED, .help = "run on nodes without a job"},
    {.name = "overlap",
     .env = "SLURM_OVERLAP",
     FLAG(overlap),
     .help = "share CPUs, memory and GPUs with the job's other steps"},
    {.name = "pack-group", .value = "LIST", .set = set_het_groups, .offset = COMPONENT_AT(het_groups)},
    {.name = "preserve-env",
     .letter = 'E',
     FLAG(preserve_env),
     .help = "leave SLURM_NTASKS and SLURM_NNODES as the job set them"},
    {.name = "prolog",
     .value = "PROGRAM",
     .env = "SLURM_PROLOG",
     TEXT(prolog),
     .help = "run this before the step, with the step's command as arguments"},
    {.name = "pty",
     .value = "FD",
     .value_optional = true,
     .set = set_pty,
     .offset = COMPONENT_AT(pty),
     .help = "give the terminal to the first task"},
    {.name = "quit-on-interrupt", FLAG(quit_on_interrupt), .help = "end the step at the first Ctrl-C"},
    {.name = "relative",
     .letter = 'r',
     .value = "N",
     .set = set_count,
     .offset = COMPONENT_AT(relative),
     .help = "start at this node of the job, counting from 0"},
    {.name = "send-libs",
     .value = "yes|no",
     .value_optional = true,
     .env = "SLURM_SEND_LIBS",
     .set = set_send_libs,
     .invalid = "Invalid --send-libs specification",
     .help = "have --bcast copy libraries too"},
    {.name = "slurmd-debug",
     .value = "LEVEL",
     .env = "SLURMD_DEBUG",
     IGNORED,
     .help = "show the node daemon's log"},
    {.name = "task-epilog",
     .value = "PROGRAM",
     .env = "SLURM_TASK_EPILOG",
     TEXT(task_epilog),
     .help = "run this after each task"},
    {.name = "task-prolog",
     .value = "PROGRAM",
     .env = "SLURM_TASK_PROLOG",
     TEXT(task_prolog),
     .help = "run this before each task; it may print export, unset and print lines"},
    {.name = "threads",
     .letter = 'T',
     .value = "N",
     .env = "SLURM_THREADS",
     IGNORED,
     .set = set_threads,
     .tag = 1,
     .help = "threads that srun uses to reach the nodes"},
    {.name = "treewidth",
     .value = "N",
     IGNORED,
     .set = set_tree_width,
     .help = "how widely messages to the nodes fan out"},
    {.name = "unbuffered",
     .letter = 'u',
     .env = "SLURM_UNBUFFEREDIO",
     FLAG(unbuffered),
     .help = "pass output on without waiting for whole lines"},
    {.name = "wait",
     .letter = 'W',
     .value = "SECONDS",
     .env = "SLURM_WAIT",
     .set = set_wait,
     .offset = COMPONENT_AT(wait),
     .help = "kill the other tasks this long after the first has ended"},
    {.name = "whole", FLAG(whole), .help = "take all of the job's CPUs on the step's nodes"},
    {.name = "x11",
     .value = "NODES",
     .value_optional = true,
     IGNORED,
     .set = component_set_x11,
     .help = "forward the X display, which tasks here reach anyway"},
    {0},
};

const struct option_row *srun_option_table(void)
{
    return submit_option_table(SUBMITTER_SRUN, own_rows);
}

static bool check_component(struct component *component)
{
    struct submission *submission = &component->submission;
    struct request *request = &submission->request;
    /* It warns as soon as it is read, before --quiet counts. */
    int64_t width = strtoll(text_or(submission_variable(submission, "SLURM_CPUS_PER_TASK"), ""), NULL, 10);
    if (width > 0 && request->cpus_per_task > width)
        submission_note(submission, NOTICE_BARE,
                        "srun: Job step's --cpus-per-task value exceeds that of job (%" PRId64 " > %" PRId64
                        "). Job step may never run.",
                        request->cpus_per_task, width);
    if (component->mpi && !mpi_check_type(component, component->mpi))
        return false;
    if (component_typed(component, "exclusive") && component_typed(component, "overlap"))
        return submission_fail(submission, STATUS_FAILURE,
                               "--exclusive and --overlap are mutually exclusive");
    if ((component->exact || submission_given(submission, "exclusive")) && component->whole)
        return submission_fail(submission, STATUS_FAILURE, "--exact and --whole are mutually exclusive.");
    if (component->pty && (request->input || request->output || request->error))
        return submission_fail(submission, STATUS_FAILURE,
                               "--error/--input/--output are incompatible with --pty");
    if (component->command.count == 0)
        return submission->test_only || submission_fatal(submission, "No command given to execute.");
    if (submission_given(submission, "relative") && (request->required_nodes || request->excluded_nodes))
        return submission_fail(submission, STATUS_FAILURE,
                               "-r,--relative not allowed with -w,--nodelist or -x,--exclude.");
    if (submission_given(submission, "relative") && !component->job_id)
        return submission_fatal(submission, "--relative option invalid for job allocation request");

    const char *program = component->command.items[0];
    if (getenv("SLURM_TEST_EXEC") && !component->multi_prog &&
        access(program_find(program, getenv("PATH")), X_OK) < 0)
        return submission_fatal(submission, "Can not execute %s", program);
    if (request->threads_per_core && !component->cpu_bind_type)
        submission_remark(submission, "Setting --cpu-bind=threads as a default of --threads-per-core use");
    bool is_named = request->name && (!component->job_id || component_typed(component, "job-name"));
    component->step_name = is_named ? request->name : path_base(program);
    request->command = program;
    return true;
}

/* Slurm does not forget an earlier component's SLURM_MEM_PER_CPU when it reads a later one's variables. */
static bool check_inherited_memory(const struct invocation *invocation, struct submission *later)
{
    if (!submission_inherited(later, "mem") || submission_typed(later, "mem-per-cpu") ||
        submission_typed(later, "mem-per-gpu"))
        return true;
    for (struct component **earlier = invocation->components.items; &(*earlier)->submission != later;
         earlier++)
        if (submission_inherited(&(*earlier)->submission, "mem-per-cpu"))
            return submission_fatal(
                later,
                "SLURM_MEM_PER_CPU, SLURM_MEM_PER_GPU, and SLURM_MEM_PER_NODE are mutually exclusive.");
    return true;
}

bool srun_check_options(struct invocation *invocation)
{
    list_each(component, &invocation->components) {
        if (!check_component(*component) || !check_inherited_memory(invocation, &(*component)->submission))
            return invocation_report(invocation);
        const struct given_option *mpi = submission_given(&(*component)->submission, "mpi");
        if (*component != invocation->first && component_typed(*component, "mpi") && !mpi->is_carried)
            return invocation_fail(invocation,
                                   "--mpi is only supported in the first heterogeneous component");
        struct request *request = &(*component)->submission.request;
        request->name = text_or(request->name, invocation->first->step_name);
    }
    return true;
}
