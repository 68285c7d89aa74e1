#include <inttypes.h>
#include <stdlib.h>

#include "base/fail.h"
#include "slurm/sacct/records.h"
#include "slurm/sbcast/sbcast.h"

enum { USUAL_BLOCK_SIZE = 8 * KIBI * KIBI, TREE_OFF = 65533 };

#define HINT "Try \"sbcast --help\" for more information"
#define SEND_LIBS_VARIABLE "SBCAST_SEND_LIBS"

static bool set_info(const struct option_row *row, const char *value, void *target)
{
    (void)value;
    ((struct sbcast *)target)->info = (enum info_request)row->tag;
    return true;
}

static bool set_job(const struct option_row *row, const char *value, void *target)
{
    struct sbcast *sbcast = target;

    (void)row;
    sbcast->has_job = true;
    return record_read_any_job_id(value, &sbcast->job);
}

static bool set_compression(const struct option_row *row, const char *value, void *target)
{
    (void)row;
    ((struct sbcast *)target)->compresses = !value || text_equal_nocase(value, "lz4");
    if (value && !text_is_among(value, "lz4 none"))
        complain("Compression type '%s' unknown, disabling compression support.", value);
    return true;
}

static bool set_send_libs(const struct option_row *row, const char *value, void *target)
{
    enum choice *choice = option_member(row, target);

    if (!value || text_is_among(value, "yes y"))
        *choice = CHOICE_YES;
    else if (text_is_among(value, "no n"))
        *choice = CHOICE_NO;
    else
        complain("Ignoring unrecognized %s value '%s'",
                 value == getenv(SEND_LIBS_VARIABLE) ? SEND_LIBS_VARIABLE : "--send-libs", value);
    return true;
}

static bool set_size(const struct option_row *row, const char *value, void *target)
{
    char *unit;
    int64_t size = strtoll(value, &unit, 10);
    int64_t scale = !*unit                         ? 1
                    : text_equal_nocase(unit, "k") ? KIBI
                    : text_equal_nocase(unit, "m") ? KIBI * KIBI
                                                   : 0;
    bool is_valid = (size >= 0 && scale) || console_fail("size specification is invalid, ignored");

    *(int64_t *)option_member(row, target) = is_valid ? product_of(size, scale) : 0;
    return true;
}

/* Whatever is no number counts as 0. */
static bool set_timeout(const struct option_row *row, const char *value, void *target)
{
    *(int64_t *)option_member(row, target) = (int64_t)(int)strtol(value, NULL, 10) * MILLISECONDS;
    return true;
}

static bool set_tree_width(const struct option_row *row, const char *value, void *target)
{
    *(int64_t *)option_member(row, target) =
        text_equal_nocase(value, "off") ? TREE_OFF : strtoll(value, NULL, 10);
    return true;
}

#define AT(member) .offset = offsetof(struct sbcast, member)
#define IGNORED .support = OPTION_NO_EFFECT

const struct option_row sbcast_option_table[] = {
    {"autocomplete", 0, "WORD", .support = OPTION_REFUSED,
     .help = "complete an option, for Slurm's shell scripts"},
    {"compress", 'C', "TYPE", true, "SBCAST_COMPRESS", IGNORED, set_compression,
     .help = "compress the file on its way"},
    {"exclude", 0, "FOLDERS", .env = "SBCAST_EXCLUDE", .set = option_set_text, AT(broadcast.excluded),
     .help = "have --send-libs leave out the libraries under these, or NONE"},
    {"fanout", 0, "NUMBER", .env = "SBCAST_FANOUT", IGNORED, set_tree_width, AT(tree_width)},
    {"force", 'f', .env = "SBCAST_FORCE", .set = option_set_flag, AT(broadcast.force),
     .help = "overwrite a file that is there"},
    {"help", .set = set_info, .tag = INFO_HELP, .help = "print this help"},
    {"jobid", 'j', "JOB[.STEP]", .env = "SLURM_JOB_ID", .set = set_job,
     .help = "the job or step whose nodes get the file"},
    {"no-allocation", 'Z', .set = option_set_flag, AT(needs_no_job),
     .help = "send to --nodelist without a job; for the scheduler's user"},
    {"nodelist", 'w', "NODES", .set = option_set_text, AT(nodes), .help = "only these of the job's nodes"},
    {"preserve", 'p', .env = "SBCAST_PRESERVE", .set = option_set_flag, AT(broadcast.preserve),
     .help = "give the copy the file's times"},
    {"send-libs", 0, "yes|no", true, SEND_LIBS_VARIABLE, .set = set_send_libs, AT(sends_libraries),
     .help = "also copy a program's shared libraries, into DESTINATION" BROADCAST_LIBRARIES},
    {"size", 's', "BYTES", .env = "SBCAST_SIZE", IGNORED, set_size, AT(block_size),
     .help = "how much is sent at a time"},
    {"timeout", 't', "SECONDS", .env = "SBCAST_TIMEOUT", IGNORED, set_timeout, AT(timeout),
     .help = "how long a node may take to answer"},
    {"treewidth", 'F', "NUMBER", .env = "SBCAST_TREE_WIDTH", IGNORED, set_tree_width, AT(tree_width),
     .help = "to how many nodes each passes the file on"},
    {"usage", .set = set_info, .tag = INFO_USAGE, .help = "print the synopsis"},
    {"verbose", 'v', .set = option_count_flag, AT(verbosity), .help = "describe the file and the job"},
    {"version", 'V', .set = set_info, .tag = INFO_VERSION, .help = "print Slurm's version"},
    {0},
};

/* A flag's variable counts whatever its value. */
static bool read_variables(struct sbcast *sbcast)
{
    for (const struct option_row *row = sbcast_option_table; row->name; row++) {
        const char *value = row->env ? getenv(row->env) : NULL;
        if (value && !option_apply(&(struct option_use){row, row->value ? value : NULL}, sbcast))
            return false;
    }
    return true;
}

static const char *typed_job(const struct arguments *arguments)
{
    const char *job = NULL;

    list_each(use, &arguments->options)
        if (use->row->set == set_job)
            job = use->value;
    return job;
}

static bool check_choice_of_nodes(const struct sbcast *sbcast, const struct arguments *arguments)
{
    if (!sbcast->needs_no_job)
        return sbcast->has_job || complain("Need a job id to run this command.  Run from within a Slurm job "
                                           "or use the --jobid option.");
    if (typed_job(arguments))
        return complain("--no-allocation/-Z and --jobid/-j options are mutually exclusive");
    return sbcast->nodes || complain("--nodelist/-w is required with --no-allocation/-Z.");
}

bool sbcast_read(struct sbcast *sbcast, const struct strings *words)
{
    struct arguments arguments = options_scan(sbcast_option_table, words, OPTIONS_ANYWHERE);

    *sbcast = (struct sbcast){.block_size = USUAL_BLOCK_SIZE};
    if (!console_check_debug_flags() || !read_variables(sbcast))
        return false;
    list_each(use, &arguments.options) {
        if (!option_apply(use, sbcast))
            return false;
        if (sbcast->info)
            return true;
    }
    if (arguments.error)
        return console_fail("sbcast: %s\n" HINT, arguments.error);
    if (arguments.operands.count != 2)
        return console_fail("Need two file names, have %zu names\n" HINT, arguments.operands.count);
    const char *destination = arguments.operands.items[1];
    sbcast->broadcast.source = arguments.operands.items[0];
    sbcast->broadcast.destination = destination;
    return check_choice_of_nodes(sbcast, &arguments) &&
           ((*destination && !text_ends_with(destination, "/")) ||
            complain("Target filename cannot be a directory."));
}

const char *sbcast_job_label(const struct job_ref *ref)
{
    struct buf label = {0};

    buf_add_number(&label, ref->id);
    if (ref->tasks.count)
        buf_format(&label, "_%" PRId64, ranges_first(&ref->tasks));
    if (ref->het_offset != NO_HET_OFFSET)
        buf_format(&label, "+%" PRId64, ref->het_offset);
    if (ref->step != NO_STEP)
        buf_format(&label, ".%s", step_id_text(ref->step));
    return buf_text(&label);
}

const char *sbcast_job_named(const struct strings *words)
{
    struct arguments arguments = options_scan(sbcast_option_table, words, OPTIONS_ANYWHERE);

    return text_or(typed_job(&arguments), getenv("SLURM_JOB_ID"));
}
