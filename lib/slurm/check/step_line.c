#include <stdlib.h>
#include <string.h>

#include "base/list_search.h"
#include "slurm/check/steps.h"

/* The options that go when something is unknown. An unknown value of one makes the first such thing unknown.
 */
static const struct group {
    enum unknown unknown;
    const char *options;
    const char *stand_in; /* that makes no demand */
} groups[] = {
    {UNKNOWN_JOB, "het-group pack-group jobid no-allocate test-only"},
    {UNKNOWN_HARDWARE,
     "cluster clusters constraint extra-node-info hint ntasks-per-core resv-ports threads-per-core"},
    {UNKNOWN_NODES, "distribution exclude nodefile nodelist relative"},
    {UNKNOWN_MEMORY, "mem mem-per-cpu mem-per-gpu"},
    {UNKNOWN_GPUS,
     "cpus-per-gpu gpus gpus-per-node gpus-per-socket gpus-per-task gres mem-per-gpu ntasks-per-gpu "
     "ntasks-per-tres tres-per-task",
     "--gres=none"},
    {UNKNOWN_CPUS, "cpus-per-gpu cpus-per-task mem-per-cpu overcommit tres-per-task", "--overcommit"},
    {UNKNOWN_NODE_COUNT, "nodes relative"},
};

/* These get a value instead. */
static const char counts[] = "nodes ntasks";
static const char counts_for_each[] = "cpus-per-task ntasks-per-node tasks-per-node";

/* srun reads these beside its options' own. */
static const struct setting other_variables[] = {
    {"SLURM_DIST_PLANESIZE", "distribution"},
    {"SLURM_HOSTFILE", "nodefile"},
    {"SLURM_STEP_GRES", "gres"},
};

static const struct option_row *row_named(const struct option_row *table, const char *name)
{
    while (table->name && !text_equal(table->name, name))
        table++;
    return table;
}

/* The option that a variable stands for, or NULL. */
static const struct option_row *row_of_variable(const struct option_row *table, const char *variable)
{
    const char *suffix = strstr(variable, "_HET_GROUP_");
    const char *name = suffix ? text_slice(variable, (size_t)(suffix - variable)) : variable;
    const struct setting *other = table_find(setting, other_variables, text_equal(setting->name, name));
    if (other)
        return row_named(table, other->value);
    while (table->name && !text_is_among(name, table->env))
        table++;
    return table->name ? table : NULL;
}

static bool is_known(const struct option_use *use)
{
    const char *name = use->row->name;
    /* A file may be one that the job writes first. */
    bool reads_file = text_is_among(name, "bbf nodefile") ||
                      (text_is_among(name, "exclude nodelist") && strchr(use->value, '/'));
    /* Whether this machine has libpmix says nothing of the script. */
    bool needs_library = text_equal(name, "mpi") &&
                         (text_equal(use->value, "pmix") || text_matches(use->value, "pmix_v[0-9]"));
    return !reads_file && !needs_library && use->row->support != OPTION_REFUSED &&
           shell_is_literal(text_or(use->value, ""));
}

static bool has_option(const struct step_segment *segment, const char *name)
{
    return list_any(use, segment, text_equal(use->row->name, name));
}

/* ---- The words ---- */

/* Of the word that stands where the program's name would. */
static bool may_be_option(const struct shell_word *word, bool is_last, const struct shell_changes *changes)
{
    if (*word->text != *SHELL_UNKNOWN || word->text[1] == '/')
        return false;
    bool is_set = false;
    list_each(change, changes) {
        if (!word->variable || !text_equal(change->name, word->variable))
            continue;
        const char *value = text_or(change->value, "");
        if (*value == '-')
            return true;
        bool is_program = *value && !strchr(" \t\n", *value) && (*value != *SHELL_UNKNOWN || value[1] == '/');
        if (!is_program)
            return !is_last;
        is_set = true;
    }
    return word->is_list || !(is_set || is_last);
}

static void read_words(struct step_line *line, const struct option_row *table,
                       const struct shell_words *words, const struct shell_changes *changes)
{
    struct strings rest = {0};
    for (size_t index = 1; index < words->count; index++)
        list_add(&rest, words->items[index].text);
    for (bool goes_on = true; goes_on;) {
        struct arguments arguments = options_scan(table, &rest, OPTIONS_FIRST);
        const struct strings *operands = &arguments.operands;
        const char **colon = list_find(word, operands, text_equal(*word, ":"));
        struct step_segment segment = {
            arguments.options.items, arguments.options.count, arguments.options.capacity,
            operands->count && colon != operands->items ? operands->items[0] : NULL};
        const char *error = arguments.error;
        bool is_cut = error             ? !shell_is_literal(text_slice(error, strcspn(error, "=")))
                      : segment.program ? may_be_option(&words->items[words->count - operands->count],
                                                        operands->count == 1, changes)
                                        : !colon && !shell_is_literal(strings_join(&rest, ""));
        line->error = is_cut ? NULL : error;
        line->unknowns |= is_cut || error ? UNKNOWN_JOB : 0;
        segment.program = is_cut || error ? SHELL_UNKNOWN : segment.program;
        list_add(line, segment);
        goes_on = colon != NULL;
        if (colon)
            rest = (struct strings){colon + 1, operands->count - (size_t)(colon + 1 - operands->items)};
    }
}

/* ---- The variables ---- */

static void apply_change(struct step_line *line, const struct shell_change *change, bool is_certain)
{
    struct strings *environment = &line->environment;
    if (!change->name)
        line->unknowns |= UNKNOWN_JOB;
    else if (!text_after(change->name, "SLURM") && !text_after(change->name, "SRUN_"))
        return;
    else if (is_certain && !change->value)
        env_unset(environment, change->name);
    else if (is_certain && (change->is_exported || env_get(environment, change->name)))
        env_set(environment, change->name, change->value);
    else
        env_set(environment, change->name, SHELL_UNKNOWN);
}

static void read_variables(struct step_line *line, const struct shell_command *command,
                           const struct shell_call *call, const struct shell_changes *changes)
{
    list_each(change, changes) {
        bool is_earlier = change->command < command;
        if (is_earlier || command->context & SHELL_RECURS)
            apply_change(line, change, is_earlier && !change->command->context);
    }
    list_each(change, &call->changes)
        apply_change(line, change, true);
}

/* Turns those of unknown value into options of unknown value. */
static void take_unknown_variables(struct step_line *line, const struct option_row *table)
{
    struct strings known = {0};
    list_each(entry, &line->environment) {
        const char *name = text_slice(*entry, strcspn(*entry, "="));
        const struct option_row *row = row_of_variable(table, name);
        bool is_unknown = row ? !is_known(&(struct option_use){row, *entry + strlen(name) + 1})
                              : !shell_is_literal(*entry) || text_equal(name, "SLURM_TEST_EXEC");
        if (!is_unknown)
            list_add(&known, *entry);
        list_each(segment, line)
            if (is_unknown && row && !has_option(segment, row->name))
                list_add(segment, (struct option_use){row, SHELL_UNKNOWN});
    }
    line->environment = known;
}

/* ---- The line ---- */

static void note_unknowns(struct step_line *line, const struct option_use *use)
{
    const char *name = use->row->name;
    const struct group *group = table_find(row, groups, text_is_among(name, row->options));
    bool gets_value = text_is_among(name, counts) || text_is_among(name, counts_for_each);
    if (is_known(use) && !text_is_among(name, "jobid test-only"))
        return;
    line->is_literal &= !group && !gets_value;
    line->unknowns |= group && !gets_value ? group->unknown : 0;
}

struct step_line step_line_read(const struct option_row *table, const struct shell_command *command,
                                const struct shell_call *call, const struct shell_changes *changes,
                                const struct strings *environment)
{
    struct step_line line = {.is_literal = true};
    list_each(entry, environment)
        list_add(&line.environment, *entry);
    read_words(&line, table, &call->words, changes);
    read_variables(&line, command, call, changes);
    take_unknown_variables(&line, table);
    const char *job = env_get(environment, "SLURM_JOB_ID");
    if (!text_equal(env_get(&line.environment, "SLURM_JOB_ID"), job))
        line.unknowns |= UNKNOWN_JOB;
    list_each(segment, &line)
        list_each(use, segment)
            note_unknowns(&line, use);
    return line;
}

static int64_t nodes_of(const struct step_segment *segment)
{
    int64_t nodes = 0;
    list_each(use, segment)
        if (text_equal(use->row->name, "nodes"))
            nodes = strtoll(use->value, NULL, 10);
    return nodes;
}

int64_t step_line_nodes(const struct step_line *line)
{
    int64_t nodes = 0;
    list_each(segment, line)
        nodes = larger_of(nodes, nodes_of(segment));
    return nodes;
}

/* ---- Trials ---- */

static bool goes(const struct option_row *row, unsigned unknowns)
{
    return row &&
           table_find(group, groups, group->unknown & unknowns && text_is_among(row->name, group->options));
}

static void add_segment(struct strings *words, const struct step_segment *segment, unsigned unknowns,
                        int64_t count)
{
    if (unknowns & UNKNOWN_NODES && count && !has_option(segment, "nodes"))
        list_add(words, text_format("--nodes=%s", text_of_number(count)));
    list_each(use, segment) {
        const char *name = use->row->name, *value = use->value;
        if (goes(use->row, unknowns))
            continue;
        if (!is_known(use) && count && text_is_among(name, counts))
            value = text_of_number(larger_of(count, nodes_of(segment)));
        else if (!is_known(use) && text_is_among(name, counts_for_each))
            value = "1";
        else if (!is_known(use))
            continue;
        list_add(words, value ? text_format("--%s=%s", name, value) : text_format("--%s", name));
    }
    for (const struct group *group = groups; group < groups + COUNT_OF(groups); group++)
        if (group->unknown & unknowns && group->stand_in)
            list_add(words, group->stand_in);
    if (segment->program)
        list_add(words, "program");
}

struct step_trial step_line_trial(const struct step_line *line, const struct option_row *table,
                                  unsigned unknowns, int64_t count)
{
    struct step_trial trial = {0};
    list_each(segment, line) {
        if (segment != line->items)
            list_add(&trial.words, ":");
        add_segment(&trial.words, segment, unknowns, count);
    }
    list_each(entry, &line->environment)
        if (!unknowns || !goes(row_of_variable(table, text_slice(*entry, strcspn(*entry, "="))), unknowns))
            list_add(&trial.environment, *entry);
    return trial;
}
