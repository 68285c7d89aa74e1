/* The #PBS and #BSUB lines that sbatch translates. */
#include <stdlib.h>
#include <string.h>

#include "slurm/submit/preamble.h"

static bool translate(struct submission *submission, const char *name, const char *value)
{
    struct origin origin = submission->origin;
    struct option_use use = {submission_row(submission, name), value};
    bool is_applied = submission_apply(submission, &use, origin);
    submission->origin = origin;
    return is_applied;
}

static bool translate_count(struct submission *submission, const char *name, int64_t count)
{
    return translate(submission, name, text_of_number(count));
}

/* For an option that is sbatch's own under another name: the row's tag is that option's letter. */
static bool set_as_is(const struct option_row *row, const char *value, void *target)
{
    struct submission *submission = target;
    const struct option_row *own = submission->table;
    while (own->letter != row->tag)
        own++;
    return translate(submission, own->name, value);
}

static int64_t count_in(const char *text)
{
    return smaller_of(larger_of(strtoll(text, NULL, 10), 0), INT32_MAX);
}

/* ---- PBS ---- */

/* "2:ppn=4:gpus=1" or "node01+node02". */
static bool translate_nodes(struct submission *submission, const char *value)
{
    struct strings parts = strings_split(value, ":+"), hosts = {0};
    int64_t nodes = 0, tasks_per_node = 0;
    list_each(part, &parts) {
        const char *tasks = text_after(*part, "ppn="), *gpus = text_after(*part, "gpus=");
        if (tasks) {
            tasks_per_node = count_in(tasks);
        } else if (gpus) {
            if (!translate(submission, "gres", text_format("gpu:%s", gpus)))
                return false;
        } else if (count_in(*part)) {
            nodes = sum_of(nodes, count_in(*part));
        } else {
            list_add(&hosts, *part);
        }
    }
    if (nodes && !translate_count(submission, "nodes", nodes))
        return false;
    if (hosts.count && !translate(submission, "nodelist", strings_join(&hosts, ",")))
        return false;
    return !tasks_per_node ||
           translate_count(submission, "ntasks", product_of(larger_of(nodes, 1), tasks_per_node));
}

static const struct setting pbs_resources[] = {
    {"walltime", "time"},
    {"cput", "time"},
    {"pcput", "time"},
    {"mem", "mem"},
    {"file", "tmp"},
    {"nice", "nice"},
    {"proc", "constraint"},
    {"mppnodes", "nodelist"},
    {"select", "nodes"},
    {"ncpus", "mincpus"},
    {"mpiprocs", "ntasks-per-node"},
};

static bool translate_resource(struct submission *submission, const char *resource)
{
    const char *nodes = text_after(resource, "nodes="), *gpus = text_after(resource, "naccelerators=");
    if (nodes)
        return translate_nodes(submission, nodes);
    if (gpus || text_equal_nocase(resource, "accelerator=true"))
        return translate(submission, "gres", text_format("gpu:%s", text_or(gpus, "1")));
    for (size_t i = 0; i < COUNT_OF(pbs_resources); i++) {
        const char *value = text_after(resource, text_format("%s=", pbs_resources[i].name));
        if (value)
            return translate(submission, pbs_resources[i].value, value);
    }
    return true;
}

static bool set_pbs_resources(const struct option_row *row, const char *value, void *target)
{
    struct submission *submission = target;
    struct strings resources = strings_split(value, ",");
    (void)row;
    list_each(resource, &resources) {
        /* Only a chunk has colons between its parts; elsewhere they belong to a time or a node list. */
        struct strings parts = strings_split(*resource, text_after(*resource, "select=") ? ":" : "");
        list_each(part, &parts)
            if (!translate_resource(submission, *part))
                return false;
    }
    int64_t cpus = submission->request.min_cpus_per_node, tasks = submission->request.tasks_per_node;
    if (strstr(value, "mpiprocs=") && tasks && cpus > tasks && cpus % tasks == 0)
        return translate_count(submission, "cpus-per-task", cpus / tasks);
    return true;
}

static bool set_pbs_mail(const struct option_row *row, const char *value, void *target)
{
    static const struct setting events[] = {{"a", "FAIL"}, {"b", "BEGIN"}, {"e", "END"}, {"n", "NONE"}};
    struct strings names = {0};
    (void)row;
    for (size_t i = 0; i < COUNT_OF(events); i++)
        if (strstr(text_lower(value), events[i].name))
            list_add(&names, events[i].value);
    return translate(target, "mail-type", strings_join(&names, ","));
}

static bool set_pbs_mail_user(const struct option_row *row, const char *value, void *target)
{
    (void)row;
    return translate(target, "mail-user", value);
}

static bool set_pbs_priority(const struct option_row *row, const char *value, void *target)
{
    (void)row;
    return translate(target, "nice", value);
}

static bool set_pbs_variables(const struct option_row *row, const char *value, void *target)
{
    const char *earlier = ((struct submission *)target)->details.export_list;
    (void)row;
    return translate(target, "export", earlier ? text_format("%s,%s", earlier, value) : value);
}

static bool set_pbs_attribute(const struct option_row *row, const char *value, void *target)
{
    const char *dependency = text_after_nocase(value, "depend=");
    (void)row;
    return !dependency || translate(target, "dependency", dependency);
}

static const struct option_row pbs_options[] = {
    {"start_time", 'a', "TIME", .set = set_as_is, .tag = 'b'},
    {"account", 'A', "NAME", .set = set_as_is, .tag = 'A'},
    {"checkpoint", 'c', "WHEN"},
    {"working_dir", 'C', "TEXT"},
    {NULL, 'd', "FOLDER", .set = set_as_is, .tag = 'D'},
    {"error", 'e', "FILE", .set = set_as_is, .tag = 'e'},
    {"hold", 'h', .set = set_as_is, .tag = 'H'},
    {"interactive", 'I'},
    {"join", 'j', "STREAMS"},
    {"job_array", 'J', "INDEXES", .set = set_as_is, .tag = 'a'},
    {"keep", 'k', "STREAMS"},
    {"resource_list", 'l', "LIST", .set = set_pbs_resources},
    {"mail_options", 'm', "EVENTS", .set = set_pbs_mail},
    {"mail_user_list", 'M', "USERS", .set = set_pbs_mail_user},
    {"job_name", 'N', "NAME", .set = set_as_is, .tag = 'J'},
    {"out", 'o', "FILE", .set = set_as_is, .tag = 'o'},
    {"priority", 'p', "N", .set = set_pbs_priority},
    {"destination", 'q', "QUEUE", .set = set_as_is, .tag = 'p'},
    {"rerunable", 'r', "y|n"},
    {"script_path", 'S', "SHELL"},
    {"array", 't', "INDEXES", .set = set_as_is, .tag = 'a'},
    {"running_user", 'u', "USER"},
    {"variable_list", 'v', "LIST", .set = set_pbs_variables},
    {"all_env", 'V'},
    {"attributes", 'W', "LIST", .set = set_pbs_attribute},
    {"no_std", 'z'},
    {0},
};

/* ---- LSF ---- */

static bool set_bsub_memory(const struct option_row *row, const char *value, void *target)
{
    (void)row;
    return translate(target, "mem-per-cpu", text_format("%sK", value));
}

/* Of "MIN,MAX", Slurm takes the most. */
static bool set_bsub_tasks(const struct option_row *row, const char *value, void *target)
{
    const char *comma = strchr(value, ',');
    (void)row;
    return translate(target, "ntasks", comma ? comma + 1 : value);
}

static bool set_bsub_exclusive(const struct option_row *row, const char *value, void *target)
{
    (void)row;
    return translate(target, "exclusive", value);
}

static const struct option_row bsub_options[] = {
    {"cwd", 'c', "FOLDER", .set = set_as_is, .tag = 'D'},
    {"error_file", 'e', "FILE", .set = set_as_is, .tag = 'e'},
    {"job_name", 'J', "NAME", .set = set_as_is, .tag = 'J'},
    {"hostname", 'm', "HOSTS", .set = set_as_is, .tag = 'w'},
    {"memory_limit", 'M', "KILOBYTES", .set = set_bsub_memory},
    {NULL, 'n', "N", .set = set_bsub_tasks},
    {"output_file", 'o', "FILE", .set = set_as_is, .tag = 'o'},
    {"queue_name", 'q', "QUEUE", .set = set_as_is, .tag = 'p'},
    {"time", 'W', "TIME", .set = set_as_is, .tag = 't'},
    {"exclusive", 'x', .set = set_bsub_exclusive},
    {0},
};

static bool apply_directives(struct submission *submission, const struct directives *directives,
                             const struct option_row *table)
{
    for (size_t next = 0; next < directives->words.count;) {
        int line;
        struct arguments arguments = directives_next(directives, table, &next, &line);
        submission->origin = (struct origin){ORIGIN_DIRECTIVE, line};
        list_each(use, &arguments.options)
            if (use->row->set && !use->row->set(use->row, use->value, submission))
                return false;
        if (arguments.error) {
            submission_note(submission, NOTICE_BARE, "sbatch: %s", arguments.error);
            return submission_fail(submission, STATUS_FAILURE, "Unrecognized command line parameter ?");
        }
        if (arguments.operands.count)
            return submission_fail(submission, STATUS_FAILURE, "Invalid argument: %s",
                                   arguments.operands.items[0]);
    }
    return true;
}

bool foreign_apply(struct submission *submission, const char *file, const char *script)
{
    struct directives directives = {0};
    if (!preamble_read_foreign(submission, file, script, "#BSUB", &directives))
        return false;
    if (directives.words.count) {
        /* LSF spells this one with a single dash. */
        list_each(word, &directives.words)
            if (text_equal(*word, "-cwd"))
                *word = "-c";
        return apply_directives(submission, &directives, bsub_options);
    }
    return preamble_read_foreign(submission, file, script, "#PBS", &directives) &&
           apply_directives(submission, &directives, pbs_options);
}
