#include "report/completion/values.h"

#include <fnmatch.h>
#include <string.h>

#include "cluster/folder.h"
#include "cluster/session.h"
#include "site/file.h"
#include "site/settings.h"
#include "store/jobs.h"

/* Where the words come from. */
enum source {
    WORDS, /* only the row's own */
    FILES,
    PROGRAMS,
    SITES,
    SITES_OR_FILES,
    SETTINGS,
    FAULTS,
    COMMANDS,
    STATES,
    /* The rest need a cluster. */
    ACTIVE_JOBS,
    ALL_JOBS,
    DEPENDENCIES,
    PARTITIONS,
    NODES,
    QOS,
    ACCOUNTS,
    RESERVATIONS,
    PARALLEL_ENVS,
};

/* The first row that fits counts. Each text is a list with blanks between its items. */
struct expectation {
    const char *commands; /* NULL: any */
    const char *after;    /* the names of options; or one pattern for all the earlier operands */
    enum source source;
    const char *words;
};

/* Without a row, what help calls the value decides: see values_by_name(). */
static const struct expectation option_values[] = {
    {NULL, "site", SITES_OR_FILES},
    {"init run check", "set", SETTINGS},
    {"run", "fault", FAULTS},
    {"fault", "command", COMMANDS},
    {"sacct", "jobs", ALL_JOBS},
    {"qacct", "j", ALL_JOBS},
    {NULL, "job jobs jobid j hold_jid hold_jid_ad cj sj usj rj", ACTIVE_JOBS},
    {NULL, "dependency", DEPENDENCIES},
    {NULL, "partition partitions q masterq cq sq usq rq", PARTITIONS},
    {"qmod", "d e", PARTITIONS},
    {"sinfo", "nodes", NODES},
    {NULL, "nodelist exclude", NODES},
    {NULL, "qos", QOS},
    {NULL, "account accounts", ACCOUNTS},
    {NULL, "reservation", RESERVATIONS},
    {NULL, "pe sp", PARALLEL_ENVS},
    {"sinfo", "states", WORDS, "allocated down drain idle mixed reserved"},
    {"scancel", "state", WORDS, "PENDING RUNNING SUSPENDED"},
    {NULL, "state states", STATES},
    {NULL, "mail-type", WORDS, "ALL ARRAY_TASKS BEGIN END FAIL NONE REQUEUE TIME_LIMIT"},
    {NULL, "signal", WORDS, "CONT HUP INT KILL STOP TERM USR1 USR2"},
    {NULL, "open-mode", WORDS, "append truncate"},
    {NULL, "mpi", WORDS, "list none pmi2 pmix"},
};

/* Without a row, nothing is offered. */
static const struct expectation operand_values[] = {
    {"run srun salloc", "", PROGRAMS},
    {"run srun salloc sbatch sbcast qsub qrsh check import snapshot", "*", FILES},
    {"sites", "", SITES},
    {"fault", "", WORDS, "add clear list"},
    {"fault", "add", FAULTS},
    {"fault", "clear*", FAULTS},
    {"jobs why seff", "*", ALL_JOBS},
    {"wait scancel qdel qalter qhold qrls qresub", "*", ACTIVE_JOBS},
    {"scontrol", "", WORDS,
     "create delete hold notify ping reconfigure release requeue requeuehold resume show suspend top uhold "
     "update write"},
    {"scontrol", "show", WORDS,
     "assoc_mgr config hostlist hostnames job licenses node partition reservation step"},
    {"scontrol", "show job*", ACTIVE_JOBS},
    {"scontrol", "show node*", NODES},
    {"scontrol", "show part*", PARTITIONS},
    {"scontrol", "show res*", RESERVATIONS},
    {"scontrol", "update", WORDS, "JobId= NodeName= PartitionName= ReservationName="},
    {"scontrol", "write", WORDS, "batch_script"},
    {"scontrol", "@(hold|uhold|release|requeue|requeuehold|resume|suspend|top|notify|write batch_script)",
     ACTIVE_JOBS},
    {"sacctmgr", "", WORDS, "add delete dump list load modify show"},
    {"sacctmgr", "@(add|delete|modify)", WORDS, "account qos user"},
    {"sacctmgr", "@(list|show)", WORDS,
     "account association cluster configuration event qos reservation tres user"},
};

struct strings command_names(const struct command *const *table)
{
    struct strings names = {0};
    for (; *table; table++)
        if (!(*table)->hidden)
            list_add(&names, (*table)->name);
    return names;
}

/* Leaves what was typed up to the last of those separators as it is. */
static const char *stem_of(const char *typed, const char *separators)
{
    size_t length = strlen(typed);
    while (length > 0 && !strchr(separators, typed[length - 1]))
        length--;
    return text_slice(typed, length);
}

static void add_settings(struct values *values, const char *typed)
{
    values->stem = stem_of(typed, "=");
    for (const struct key_row *key = setting_keys; key->name; key++) {
        const char *name = text_format("%s=", key->name);
        if (text_empty(values->stem))
            list_add(&values->words, name);
        else if (text_equal_nocase(values->stem, name) && key->type == &key_flag)
            values->words = strings_split("no yes", " ");
        else if (text_equal_nocase(values->stem, name))
            for (const char *const *choice = key->choices; choice && *choice; choice++)
                list_add(&values->words, *choice);
    }
}

static void add_jobs(struct values *values, const struct session *session, bool active_only)
{
    struct jobs jobs = store_find_jobs(session->store, &(struct job_filter){.active_only = active_only});
    list_each(job, &jobs)
        list_add(&values->words, text_of_number((*job)->array_id ? (*job)->array_id : (*job)->id));
}

static void add_from_cluster(struct values *values, enum source source, const struct command *command)
{
    struct folder folder = folder_find(command->dialect);
    if (folder.state != FOLDER_READY)
        return;
    struct session *session = session_open_at(folder.home, SESSION_OF_COMMAND);
    session_read(session);
    const struct site *site = session->engine->site;
    struct strings *words = &values->words;
    switch (source) {
    case PARTITIONS:
        list_each(partition, &site->partitions)
            list_add(words, partition->name);
        break;
    case NODES:
        list_each(node, &site->nodes)
            list_add(words, node->name);
        break;
    case QOS:
        site_each_qos(qos, site)
            list_add(words, qos->name);
        break;
    case ACCOUNTS:
        site_each_association(association, site)
            list_add(words, association->account);
        break;
    case RESERVATIONS:
        list_each(reservation, &site->reservations)
            list_add(words, reservation->name);
        break;
    case PARALLEL_ENVS:
        list_each(parallel_env, &site->parallel_envs)
            list_add(words, parallel_env->name);
        break;
    default:
        add_jobs(values, session, source != ALL_JOBS);
    }
}

static void add_dependencies(struct values *values, const struct command *command, const char *typed)
{
    values->stem = stem_of(typed, ",:");
    if (text_ends_with(values->stem, ":"))
        add_from_cluster(values, ACTIVE_JOBS, command);
    else
        values->words = strings_split("after: afterany: aftercorr: afternotok: afterok: singleton", " ");
}

static struct values values_from(const struct expectation *row, const struct command *command,
                                 const char *typed)
{
    struct values values = {COMPLETE_WORDS, stem_of(typed, ","), strings_split(text_or(row->words, ""), " ")};
    switch (row->source) {
    case WORDS:
        break;
    case FILES:
        values.kind = COMPLETE_FILES;
        break;
    case PROGRAMS:
        values.kind = COMPLETE_PROGRAMS;
        values.words = command_names(scheduler_commands);
        break;
    case SITES:
    case SITES_OR_FILES:
        values.kind = row->source == SITES ? COMPLETE_WORDS : COMPLETE_FILES;
        for (const struct builtin_site *site = builtin_sites; site->name; site++)
            list_add(&values.words, site->name);
        break;
    case SETTINGS:
        add_settings(&values, typed);
        break;
    case FAULTS:
        for (enum fault_kind kind = 0; kind < FAULT_KINDS; kind++)
            list_add(&values.words, fault_kinds[kind].name);
        break;
    case COMMANDS:
        values.words = command_names(scheduler_commands);
        break;
    case STATES:
        for (enum job_state state = JOB_PENDING; state <= JOB_REQUEUED; state++)
            list_add(&values.words, job_state_name(state));
        break;
    case DEPENDENCIES:
        add_dependencies(&values, command, typed);
        break;
    default:
        add_from_cluster(&values, row->source, command);
    }
    return values;
}

/* Help spells choices out in lower case, as in instant|real, and names anything else in capitals. */
static struct values values_by_name(const char *name)
{
    static const char *const files[] = {"FILE", "FOLDER", "PATH", "PATTERN", "PROGRAM", "SCRIPT"};
    struct values values = {COMPLETE_WORDS, ""};
    for (size_t index = 0; index < COUNT_OF(files); index++)
        if (strstr(name, files[index]))
            values.kind = COMPLETE_FILES;
    if (strchr(name, '|') && text_equal(name, text_lower(name)))
        values.words = strings_split(name, "|");
    return values;
}

static bool is_for(const struct expectation *row, const struct command *command)
{
    return !row->commands || text_is_among(command->name, row->commands);
}

struct values values_of_option(const struct command *command, const struct option_row *row, const char *typed)
{
    for (const struct expectation *each = option_values; each < option_values + COUNT_OF(option_values);
         each++)
        if (is_for(each, command) && row->name && text_is_among(row->name, each->after))
            return values_from(each, command, typed);
    return values_by_name(row->value);
}

struct values values_of_operand(const struct command *command, const struct strings *earlier,
                                const char *typed)
{
    const char *operands = strings_join(earlier, " ");
    for (const struct expectation *each = operand_values; each < operand_values + COUNT_OF(operand_values);
         each++)
        if (is_for(each, command) && fnmatch(each->after, operands, FNM_EXTMATCH) == 0)
            return values_from(each, command, typed);
    return (struct values){COMPLETE_WORDS, ""};
}
