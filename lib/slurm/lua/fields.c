#include "slurm/lua/fields.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "base/files.h"
#include "base/list_search.h"
#include "base/users.h"
#include "slurm/lua/sizes.h"

/* ---- Plain members ---- */

#define MEMBER(type) (*(type *)((char *)submission + field->offset))

struct value field_unset(const struct field *field)
{
    static const uint64_t marks[] = {
        [TYPE_16] = NO_VAL16, [TYPE_32] = NO_VAL, [TYPE_MEMORY] = NO_VAL64, [TYPE_PLAIN] = 0};

    return (struct value){.number = marks[field->type]};
}

struct value field_value_of(const struct field *field, int64_t count)
{
    return count ? (struct value){.number = (uint64_t)count} : field_unset(field);
}

int64_t field_count_in(const struct field *field, struct value value)
{
    uint64_t unset = field_unset(field).number;
    bool is_infinite = field->type != TYPE_PLAIN && value.number == unset + 1;

    return value.number == unset || is_infinite ? 0 : (int64_t)value.number;
}

static struct value get_text(const struct field *field, const struct submission *submission)
{
    return (struct value){MEMBER(const char *)};
}

static void set_text(const struct field *field, struct submission *submission, struct value value)
{
    MEMBER(const char *) = value.text;
}

static struct value get_count(const struct field *field, const struct submission *submission)
{
    return field_value_of(field, MEMBER(int64_t));
}

static void set_count(const struct field *field, struct submission *submission, struct value value)
{
    MEMBER(int64_t) = field_count_in(field, value);
}

static struct value get_flag(const struct field *field, const struct submission *submission)
{
    return field_value_of(field, MEMBER(bool));
}

static void set_flag(const struct field *field, struct submission *submission, struct value value)
{
    MEMBER(bool) = field_count_in(field, value);
}

static struct value get_minutes(const struct field *field, const struct submission *submission)
{
    return field_value_of(field, MEMBER(int64_t) == UNLIMITED ? INFINITE : MEMBER(int64_t) / MINUTE);
}

static void set_minutes(const struct field *field, struct submission *submission, struct value value)
{
    MEMBER(int64_t) = value.number == INFINITE ? UNLIMITED : field_count_in(field, value) * MINUTE;
    submission->details.time_limit_given = submission->request.time_limit != 0;
}

/* ---- Names and files ---- */

static struct value get_partition(const struct field *field, const struct submission *submission)
{
    const struct strings *names = &MEMBER(struct strings);

    return (struct value){names->count ? strings_join(names, ",") : NULL};
}

static void set_partition(const struct field *field, struct submission *submission, struct value value)
{
    MEMBER(struct strings) = strings_split(value.text, ",");
}

static struct value get_features(const struct field *field, const struct submission *submission)
{
    return (struct value){
        text_or(MEMBER(const char *), submission_given(submission, "constraint") ? "" : NULL)};
}

static struct value get_user_id(const struct field *field, const struct submission *submission)
{
    return (struct value){.number = (uint64_t)user_id(MEMBER(const char *))};
}

static struct value get_group_id(const struct field *field, const struct submission *submission)
{
    return (struct value){.number = (uint64_t)user_group_id(MEMBER(const char *))};
}

/* Only a batch job's files are the controller's business. */
static struct value get_stream(const struct field *field, const struct submission *submission)
{
    const char *path = MEMBER(const char *);

    if (submission->submitter != SUBMITTER_SBATCH)
        return (struct value){0};
    if (!path)
        return (struct value){&MEMBER(const char *) == &submission->request.input ? "/dev/null" : NULL};
    return (struct value){*path == '/' ? path : path_join(submission->request.work_dir, path)};
}

static void set_stream(const struct field *field, struct submission *submission, struct value value)
{
    if (submission->submitter == SUBMITTER_SBATCH)
        set_text(field, submission, value);
}

static void set_required_text(const struct field *field, struct submission *submission, struct value value)
{
    MEMBER(const char *) = text_or(value.text, MEMBER(const char *));
}

/* ---- Choices ---- */

static const struct sharing_row {
    enum sharing sharing;
    const char *exclusive_to;
} sharings[] = {
    [SHARED_NONE] = {SHARING_EXCLUSIVE},         [SHARED_OK] = {SHARING_OVERSUBSCRIBE},
    [SHARED_USER] = {SHARING_BY_USER, "user"},   [SHARED_MCS] = {SHARING_DEFAULT, "mcs"},
    [SHARED_TOPO] = {SHARING_EXCLUSIVE, "topo"},
};

static struct value get_sharing(const struct field *field, const struct submission *submission)
{
    const struct sharing_row *row =
        table_find(each, sharings,
                   each->sharing == submission->request.sharing &&
                       text_equal(each->exclusive_to, submission->details.exclusive_to));

    return row ? (struct value){.number = (uint64_t)(row - sharings)} : field_unset(field);
}

static void set_sharing(const struct field *field, struct submission *submission, struct value value)
{
    struct sharing_row row =
        value.number < COUNT_OF(sharings) ? sharings[value.number] : (struct sharing_row){0};

    (void)field;
    submission->request.sharing = row.sharing;
    submission->details.exclusive_to = row.exclusive_to;
}

static struct value get_requeue(const struct field *field, const struct submission *submission)
{
    return MEMBER(enum choice) ? (struct value){.number = MEMBER(enum choice) == CHOICE_YES}
                               : field_unset(field);
}

static void set_requeue(const struct field *field, struct submission *submission, struct value value)
{
    MEMBER(enum choice) = value.number == NO_VAL16 ? CHOICE_UNSET : value.number ? CHOICE_YES : CHOICE_NO;
}

static struct value get_nice(const struct field *field, const struct submission *submission)
{
    return field_value_of(field, submission_given(submission, "nice") ? NICE_OFFSET + MEMBER(int64_t) : 0);
}

static void set_nice(const struct field *field, struct submission *submission, struct value value)
{
    MEMBER(int64_t) = value.number == NO_VAL ? 0 : (int64_t)value.number - NICE_OFFSET;
}

static struct value get_priority(const struct field *field, const struct submission *submission)
{
    return submission->request.held ? (struct value){0} : get_count(field, submission);
}

static void set_priority(const struct field *field, struct submission *submission, struct value value)
{
    set_count(field, submission, value);
    submission->request.held = value.number == 0;
}

static struct value get_mail_type(const struct field *field, const struct submission *submission)
{
    return (struct value){.number = mail_type_of(MEMBER(unsigned))};
}

static void set_mail_type(const struct field *field, struct submission *submission, struct value value)
{
    MEMBER(unsigned) = mail_events_of(value.number);
}

static void set_begin(const struct field *field, struct submission *submission, struct value value)
{
    set_count(field, submission, value);
    submission->begin = NULL;
}

static struct value get_immediate(const struct field *field, const struct submission *submission)
{
    const struct given_option *given = submission_given(submission, "immediate");

    return field_value_of(field, given && text_equal(text_or(given->value, "1"), "1"));
}

static struct value get_het_offset(const struct field *field, const struct submission *submission)
{
    return submission->request.het_size ? (struct value){.number = (uint64_t)MEMBER(int64_t)}
                                        : field_unset(field);
}

static struct value get_switch_wait(const struct field *field, const struct submission *submission)
{
    const struct given_option *given = submission_given(submission, "switches");

    return given && strchr(given->value, '@') ? get_count(field, submission) : field_unset(field);
}

/* From "2000", "OnDemand" or "Low-High:OnDemand". */
static struct value get_frequency(const struct field *field, const struct submission *submission)
{
    static const struct level {
        const char *name;
        uint32_t value;
    } levels[] = {{"Low", 0x80000001},     {"Medium", 0x80000002},    {"High", 0x80000003},
                  {"Highm1", 0x80000004},  {"UserSpace", 0x80800000}, {"Performance", 0x82000000},
                  {"OnDemand", 0x84000000}};
    struct strings parts = strings_split(submission->details.cpu_frequency, "-:");

    if (parts.count == 1) {
        bool is_governor = text_is_among(parts.items[0], "UserSpace Performance OnDemand");
        const char *only = parts.items[0];
        parts =
            strings_fields(is_governor ? text_format("::%s", only) : text_format(":%s:UserSpace", only), ':');
    }
    const char *part = field->offset < parts.count ? parts.items[field->offset] : "";
    const struct level *level = table_find(each, levels, text_equal_nocase(each->name, part));
    return field_value_of(field, level ? level->value : strtoll(part, NULL, 10));
}

static const struct gres_flag {
    const char *name;
    uint64_t bit;
} gres_flags[] = {
    {"allow-task-sharing", FLAG_ALLOW_TASK_SHARING},
    {"disable-binding", FLAG_DISABLE_BINDING},
    {"enforce-binding", FLAG_ENFORCE_BINDING},
    {"multiple-tasks-per-sharing", FLAG_MULTIPLE_TASKS_PER_SHARING},
    {"one-task-per-sharing", FLAG_ONE_TASK_PER_SHARING},
};

static struct value get_bits(const struct field *field, const struct submission *submission)
{
    const struct request *request = &submission->request;
    const struct {
        bool holds;
        uint64_t bit;
    } flags[] = {
        {request->kill_on_invalid_dependency == CHOICE_YES, FLAG_KILL_INVALID},
        {request->kill_on_invalid_dependency == CHOICE_NO, FLAG_KEEP_INVALID},
        {request->spread, FLAG_SPREAD},
        {request->fewest_nodes, FLAG_FEWEST_NODES},
        {sizes_has_task_count(submission), FLAG_TASKS_SET},
        {request->cpus_per_task, FLAG_CPUS_SET},
        {!request->account, FLAG_DEFAULT_ACCOUNT},
        {!request->partitions.count, FLAG_DEFAULT_PARTITION},
        {!request->qos, FLAG_DEFAULT_QOS},
        {!submission->details.wckey, FLAG_DEFAULT_WCKEY},
        {submission_given(submission, "stepmgr"), FLAG_STEP_MANAGER},
    };
    uint64_t bits = 0;

    (void)field;
    for (size_t i = 0; i < COUNT_OF(flags); i++)
        bits |= flags[i].holds ? flags[i].bit : 0;
    for (size_t i = 0; i < COUNT_OF(gres_flags); i++)
        bits |= strings_contain(&submission->details.gres_flags, gres_flags[i].name) ? gres_flags[i].bit : 0;
    return (struct value){.number = bits};
}

static void set_bits(const struct field *field, struct submission *submission, struct value value)
{
    struct request *request = &submission->request;

    (void)field;
    request->kill_on_invalid_dependency = value.number & FLAG_KILL_INVALID   ? CHOICE_YES
                                          : value.number & FLAG_KEEP_INVALID ? CHOICE_NO
                                                                             : CHOICE_UNSET;
    request->spread = value.number & FLAG_SPREAD;
    request->fewest_nodes = value.number & FLAG_FEWEST_NODES;
    submission->details.gres_flags = (struct strings){0};
    for (size_t i = 0; i < COUNT_OF(gres_flags); i++)
        if (value.number & gres_flags[i].bit)
            list_add(&submission->details.gres_flags, gres_flags[i].name);
}

/* ---- The table ---- */

#define AT(member) offsetof(struct submission, member)
#define TEXT(member) TYPE_TEXT, get_text, set_text, AT(member)
#define COUNT(type, member) type, get_count, set_count, AT(member)
#define OF(aspect) .aspects = 1 << ASPECT_##aspect
#define READ_ONLY .is_read_only = true

/* Changes are applied in this order, in which the total of CPUs follows the counts that make it up. */
const struct field script_fields[] = {
    {"account", TEXT(request.account), "Account", OF(ACCOUNT)},
    {"acctg_freq", TEXT(details.accounting_frequency)},
    {"admin_comment", TEXT(admin_comment), "AdminComment"},
    {"alloc_node", TEXT(details.submit_host), READ_ONLY},
    {"array_inx", TEXT(array)},
    {"batch_features", TEXT(details.batch_features)},
    {"begin_time", TYPE_PLAIN, get_count, set_begin, AT(request.begin), "StartTime"},
    {"bitflags", TYPE_PLAIN, get_bits, set_bits},
    {"boards_per_node", TYPE_PLAIN, READ_ONLY},
    {"burst_buffer", TEXT(details.burst_buffer), "BurstBuffer"},
    {"clusters", TYPE_TEXT, get_text, NULL, AT(clusters), "Clusters"},
    {"comment", TEXT(request.comment), "Comment"},
    {"container", TEXT(details.container)},
    {"contiguous", TYPE_PLAIN, get_flag, set_flag, AT(request.contiguous), "Contiguous"},
    {"cores_per_socket", COUNT(TYPE_16, request.cores_per_socket), "ReqCores"},
    {"cpu_freq_min", TYPE_32, get_frequency, NULL, 0},
    {"cpu_freq_max", TYPE_32, get_frequency, NULL, 1},
    {"cpu_freq_gov", TYPE_32, get_frequency, NULL, 2},
    {"cpus_per_task", TYPE_16, get_count, sizes_set_cpus_per_task, AT(request.cpus_per_task), "CPUsPerTask",
     OF(CPUS)},
    {"cpus_per_tres", TYPE_TEXT, get_text, sizes_set_cpus_per_gpu, AT(details.cpus_per_tres), "CpusPerTres",
     OF(CPUS)},
    {"delay_boot", COUNT(TYPE_32, details.delay_boot)},
    {"dependency", TEXT(dependency), "Dependency"},
    {"end_time", TYPE_PLAIN, .key = "EndTime"},
    {"exc_nodes", TEXT(request.excluded_nodes), "ExcNodeList"},
    {"extra", TEXT(details.extra), "Extra"},
    {"features", TYPE_TEXT, get_features, set_text, AT(request.constraint), "Features"},
    {"group_id", TYPE_32, get_group_id, NULL, AT(request.user), READ_ONLY},
    {"het_job_offset", TYPE_32, get_het_offset, NULL, AT(request.het_offset), READ_ONLY},
    {"immediate", TYPE_PLAIN, get_immediate},
    {"licenses", TEXT(details.licenses), "Licenses"},
    {"mail_type", TYPE_16, get_mail_type, set_mail_type, AT(request.mail_events), "MailType"},
    {"mail_user", TEXT(request.mail_user), "MailUser"},
    {"max_cpus", TYPE_32},
    {"mcs_label", TEXT(details.mcs_label)},
    {"mem_per_tres", TYPE_TEXT, get_text, sizes_set_memory_per_gpu, AT(details.memory_per_tres), "MemPerTres",
     OF(MEMORY)},
    {"min_nodes", TYPE_32, sizes_get_min_nodes, sizes_set_min_nodes, 0, "NumNodes", OF(NODES)},
    {"max_nodes", TYPE_32, sizes_get_max_nodes, sizes_set_max_nodes, 0, "NumNodes", OF(NODES)},
    {"name", TYPE_TEXT, get_text, set_required_text, AT(request.name), "JobName"},
    {"network", TEXT(details.network), READ_ONLY},
    {"nice", TYPE_32, get_nice, set_nice, AT(request.nice), "Nice"},
    {"ntasks_per_board", TYPE_PLAIN, READ_ONLY},
    {"ntasks_per_core", TYPE_16, sizes_get_tasks_per_core, READ_ONLY},
    {"ntasks_per_node", TYPE_16, get_count, sizes_set_tasks_per_node, AT(request.tasks_per_node),
     "TasksPerNode", OF(CPUS)},
    {"ntasks_per_socket", COUNT(TYPE_16, request.tasks_per_socket)},
    {"ntasks_per_tres", COUNT(TYPE_16, request.tasks_per_gpu), OF(CPUS)},
    {"num_tasks", TYPE_32, sizes_get_tasks, sizes_set_tasks, 0, "NumTasks", OF(CPUS)},
    {"partition", TYPE_TEXT, get_partition, set_partition, AT(request.partitions), "Partition",
     OF(PARTITION)},
    {"pn_min_cpus", TYPE_16, sizes_get_node_cpus, set_count, AT(request.min_cpus_per_node), "MinCPUsNode",
     OF(CPUS)},
    {"min_cpus", TYPE_32, sizes_get_cpus, sizes_set_cpus, 0, "NumCPUs", OF(CPUS)},
    {"pn_min_memory", TYPE_MEMORY, sizes_get_memory, sizes_set_memory, 0, "MinMemoryNode", OF(MEMORY)},
    {"pn_min_tmp_disk", COUNT(TYPE_32, request.tmp_disk), "MinTmpDiskNode"},
    {"prefer", TEXT(request.preference), "Prefer"},
    {"priority", TYPE_32, get_priority, set_priority, AT(request.priority), "Priority"},
    {"qos", TEXT(request.qos), "QOS", OF(QOS)},
    {"reboot", TYPE_16, get_flag, set_flag, AT(details.reboot), "Reboot"},
    {"req_nodes", TEXT(request.required_nodes), "ReqNodeList"},
    {"req_switch", COUNT(TYPE_32, details.switches), "Switches"},
    {"requeue", TYPE_16, get_requeue, set_requeue, AT(request.requeue), "Requeue"},
    {"reservation", TEXT(request.reservation), "ReservationName"},
    {"script", TYPE_TEXT, get_text, set_required_text, AT(script)},
    {"selinux_context", TYPE_TEXT},
    {"shared", TYPE_16, get_sharing, set_sharing, 0, "OverSubscribe", OF(SHARING)},
    {"site_factor", TYPE_32},
    {"sockets_per_board", TYPE_PLAIN, READ_ONLY},
    {"sockets_per_node", COUNT(TYPE_16, request.sockets_per_node), "ReqSockets"},
    {"spank_job_env_size", TYPE_PLAIN, READ_ONLY},
    {"std_err", TYPE_TEXT, get_stream, set_stream, AT(request.error), "StdErr"},
    {"std_in", TYPE_TEXT, get_stream, set_stream, AT(request.input), "StdIn"},
    {"std_out", TYPE_TEXT, get_stream, set_stream, AT(request.output), "StdOut"},
    {"threads_per_core", COUNT(TYPE_16, request.threads_per_core), "ReqThreads"},
    {"time_limit", TYPE_32, get_minutes, set_minutes, AT(request.time_limit), "TimeLimit", OF(TIME)},
    {"time_min", TYPE_32, get_minutes, set_minutes, AT(request.time_min), "TimeMin"},
    {"tres_bind", TEXT(details.tres_bind), "TresBind"},
    {"tres_freq", TEXT(details.tres_frequency), "TresFreq"},
    {"tres_per_job", TEXT(details.tres_per_job), "TresPerJob", OF(GPUS)},
    {"tres_per_node", TEXT(details.tres_per_node), "TresPerNode", OF(GPUS)},
    {"tres_per_socket", TEXT(details.tres_per_socket), "TresPerSocket", OF(GPUS)},
    {"tres_per_task", TEXT(details.tres_per_task), "TresPerTask", OF(GPUS)},
    {"user_id", TYPE_32, get_user_id, NULL, AT(request.user), READ_ONLY},
    {"user_name", TEXT(request.user), READ_ONLY},
    {"wait4switch", TYPE_32, get_switch_wait, set_count, AT(details.switch_wait), "wait-for-switch"},
    {"wckey", TEXT(details.wckey), "WCKey"},
    {"work_dir", TYPE_TEXT, get_text, set_required_text, AT(request.work_dir), "WorkDir"},
    {0},
};
const size_t script_field_count = COUNT_OF(script_fields);

static const struct setting second_names[] = {
    {"gres", "tres_per_node"},
    {"min_mem_per_cpu", "pn_min_memory"},
    {"min_mem_per_node", "pn_min_memory"},
    {"ntasks_per_gpu", "ntasks_per_tres"},
    {"oversubscribe", "shared"},
    {"pack_job_offset", "het_job_offset"},
};

const struct field *field_named(const char *name)
{
    const struct setting *second = table_find(each, second_names, text_equal(each->name, name));

    for (const struct field *field = script_fields; field->name; field++)
        if (text_equal(field->name, second ? second->value : name))
            return field;
    return NULL;
}

const char *field_text(const struct field *field, struct value value)
{
    if (field->type == TYPE_TEXT)
        return text_or(value.text, "nothing");
    if (value.number == field_unset(field).number && field->type != TYPE_PLAIN)
        return "nothing";
    if (field->type == TYPE_MEMORY)
        return text_format("%" PRIu64 "M for each %s", value.number & ~MEM_PER_CPU,
                           value.number & MEM_PER_CPU ? "CPU" : "node");
    return text_format("%" PRIu64, value.number);
}
