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

/* No help is printed for these options, so that member names the option of sbatch that each becomes. */
#define BECOMES(option, setter) .help = (option), .set = (setter)

static bool as_is(const struct option_row *row, const char *value, void *target)
{
    return translate(target, row->help, value);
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
    if (nodes && !translate(submission, "nodes", text_of_number(nodes)))
        return false;
    if (hosts.count && !translate(submission, "nodelist", strings_join(&hosts, ",")))
        return false;
    return !tasks_per_node ||
           translate(submission, "ntasks", text_of_number(product_of(larger_of(nodes, 1), tasks_per_node)));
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
        return translate(submission, "cpus-per-task", text_of_number(cpus / tasks));
    return true;
}

static bool from_mail_letters(const struct option_row *row, const char *value, void *target)
{
    static const struct setting events[] = {{"a", "FAIL"}, {"b", "BEGIN"}, {"e", "END"}, {"n", "NONE"}};
    struct strings names = {0};
    for (size_t i = 0; i < COUNT_OF(events); i++)
        if (strcasestr(value, events[i].name))
            list_add(&names, events[i].value);
    return translate(target, row->help, strings_join(&names, ","));
}

static bool after_earlier_variables(const struct option_row *row, const char *value, void *target)
{
    const char *earlier = ((struct submission *)target)->details.export_list;
    return translate(target, row->help, earlier ? text_format("%s,%s", earlier, value) : value);
}

static bool from_attribute(const struct option_row *row, const char *value, void *target)
{
    const char *dependency = text_after_nocase(value, "depend=");
    return !dependency || translate(target, row->help, dependency);
}

static const struct option_row pbs_options[] = {
    {"start_time", 'a', "TIME", BECOMES("begin", as_is)},
    {"account", 'A', "NAME", BECOMES("account", as_is)},
    {"checkpoint", 'c', "WHEN"},
    {"working_dir", 'C', "TEXT"},
    {NULL, 'd', "FOLDER", BECOMES("chdir", as_is)},
    {"error", 'e', "FILE", BECOMES("error", as_is)},
    {"hold", 'h', BECOMES("hold", as_is)},
    {"interactive", 'I'},
    {"join", 'j', "STREAMS"},
    {"job_array", 'J', "INDEXES", BECOMES("array", as_is)},
    {"keep", 'k', "STREAMS"},
    {"resource_list", 'l', "LIST", .set = set_pbs_resources},
    {"mail_options", 'm', "EVENTS", BECOMES("mail-type", from_mail_letters)},
    {"mail_user_list", 'M', "USERS", BECOMES("mail-user", as_is)},
    {"job_name", 'N', "NAME", BECOMES("job-name", as_is)},
    {"out", 'o', "FILE", BECOMES("output", as_is)},
    {"priority", 'p', "N", BECOMES("nice", as_is)},
    {"destination", 'q', "QUEUE", BECOMES("partition", as_is)},
    {"rerunable", 'r', "y|n"},
    {"script_path", 'S', "SHELL"},
    {"array", 't', "INDEXES", BECOMES("array", as_is)},
    {"running_user", 'u', "USER"},
    {"variable_list", 'v', "LIST", BECOMES("export", after_earlier_variables)},
    {"all_env", 'V'},
    {"attributes", 'W', "LIST", BECOMES("dependency", from_attribute)},
    {"no_std", 'z'},
    {0},
};

/* ---- LSF ---- */

static bool in_kilobytes(const struct option_row *row, const char *value, void *target)
{
    return translate(target, row->help, text_format("%sK", value));
}

/* Of "MIN,MAX", Slurm takes the most. */
static bool most_of_range(const struct option_row *row, const char *value, void *target)
{
    const char *comma = strchr(value, ',');
    return translate(target, row->help, comma ? comma + 1 : value);
}

static const struct option_row bsub_options[] = {
    {"cwd", 'c', "FOLDER", BECOMES("chdir", as_is)},
    {"error_file", 'e', "FILE", BECOMES("error", as_is)},
    {"job_name", 'J', "NAME", BECOMES("job-name", as_is)},
    {"hostname", 'm', "HOSTS", BECOMES("nodelist", as_is)},
    {"memory_limit", 'M', "KILOBYTES", BECOMES("mem-per-cpu", in_kilobytes)},
    {NULL, 'n', "N", BECOMES("ntasks", most_of_range)},
    {"output_file", 'o', "FILE", BECOMES("output", as_is)},
    {"queue_name", 'q', "QUEUE", BECOMES("partition", as_is)},
    {"time", 'W', "TIME", BECOMES("time", as_is)},
    {"exclusive", 'x', BECOMES("exclusive", as_is)},
    {0},
};

bool foreign_apply(struct submission *submission, const char *file, const char *script)
{
    struct preamble preamble;
    if (!preamble_read(submission, file, script, "#BSUB", &preamble))
        return false;
    bool is_lsf = preamble.items->words.count > 0;
    /* LSF spells this one with a single dash. */
    list_each(word, &preamble.items->words)
        if (text_equal(*word, "-cwd"))
            *word = "-c";
    if (!is_lsf && !preamble_read(submission, file, script, "#PBS", &preamble))
        return false;
    for (size_t next = 0; next < preamble.items->words.count;) {
        int line;
        struct arguments arguments =
            directives_next(preamble.items, is_lsf ? bsub_options : pbs_options, &next, &line);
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
