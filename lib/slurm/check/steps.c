/* A line is blamed only if srun would refuse it whatever is unknown turned out to be. So its literal options
 * are read first, and then it is laid out in the job with each unknown at its most modest. */
#include "slurm/check/steps.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/fail.h"
#include "base/list_search.h"
#include "site/nodes.h"
#include "slurm/check/unknown_options.h"
#include "slurm/dialect.h"
#include "slurm/srun/step.h"
#include "slurm/submit/environment.h"

enum { MAX_LINES = 500, MAX_WORDS = 1000, MAX_CHANGES = 5000, MAX_SMALL_COUNT = 8 };

static const struct command srun = {.name = "srun",
                                    .synopsis = "",
                                    .summary = "",
                                    .dialect = &dialect_slurm,
                                    .list_options = srun_option_table};

struct judge {
    struct script_check *check;
    const struct batch *batch;
    const struct shell_script *script;
    const struct option_row *table;
    struct shell_changes changes;
    struct site site;
    struct jobs jobs; /* as if they had started; none if one would not */
    struct strings environment;
    unsigned unknowns; /* of the job */
    int64_t nodes;     /* of its largest component */
};

/* ---- Trying srun ---- */

/* In srun's order. */
enum stage { STAGE_READ, STAGE_CHECK, STAGE_FIT, STAGE_DONE };

struct result {
    enum stage stage; /* that it did not pass */
    const char *words;
    bool would_wait;
};

static struct result take_stages(const struct judge *judge, const struct strings *words, enum stage last)
{
    struct invocation invocation;
    struct engine engine = {.site = &judge->site};
    struct session session = {.engine = &engine};
    struct step_run run = {.session = &session, .invocation = &invocation, .jobs = judge->jobs};
    if (!invocation_read(diagnostics(), &invocation, &srun, SUBMITTER_SRUN, words) ||
        !srun_check_options(&invocation))
        return (struct result){invocation.status ? STAGE_READ : STAGE_DONE};
    if (last == STAGE_READ)
        return (struct result){STAGE_DONE};
    if (!parts_check_options(&run))
        return (struct result){STAGE_CHECK};
    if (!parts_divide(&run))
        return (struct result){STAGE_FIT};
    const char *cause;
    enum layout_verdict verdict = step_try_alone(&run, &cause);
    return (struct result){verdict == LAYOUT_FITS ? STAGE_DONE : STAGE_FIT, cause, verdict == LAYOUT_BUSY};
}

/* What follows "srun: error: " or "srun: fatal: " in the last such line, or NULL. */
static const char *last_error(const char *output)
{
    struct strings lines = strings_split(output, "\n");
    const char *error = NULL;
    list_each(line, &lines) {
        const char *rest = *line + strcspn(*line, ":");
        error = text_or(text_or(text_after(rest, ": error: "), text_after(rest, ": fatal: ")), error);
    }
    return error;
}

/* srun reads this process's variables and prints its messages, so both are stood in for. */
static struct result try_srun(const struct judge *judge, const struct step_trial *trial, enum stage last)
{
    char *output = NULL, **own_environment = environ;
    size_t length = 0;
    FILE *own_stream = diagnostics(), *stream = open_memstream(&output, &length);
    if (!stream)
        die_errno("cannot keep srun's messages");
    diagnostics_use(stream);
    environ = strings_array(&trial->environment);
    struct result result = take_stages(judge, &trial->words, last);
    environ = own_environment;
    diagnostics_use(own_stream);
    fclose(stream);
    result.words = text_or(result.words, last_error(output));
    free(output);
    /* It has only been asked for help. */
    result.stage = result.words ? result.stage : STAGE_DONE;
    return result;
}

static struct result try_line(const struct judge *judge, const struct step_line *line, unsigned unknowns,
                              int64_t count, enum stage last)
{
    struct step_trial trial = step_line_trial(line, judge->table, unknowns, count);
    return try_srun(judge, &trial, last);
}

/* With a few small counts, and then with all of the job's nodes. */
static struct result try_counts(const struct judge *judge, const struct step_line *line, unsigned unknowns)
{
    struct result widest = try_line(judge, line, unknowns, judge->nodes, STAGE_FIT);
    bool may_vary = !line->is_literal || unknowns & UNKNOWN_NODES;
    for (int64_t count = 1;
         may_vary && widest.stage != STAGE_DONE && count < judge->nodes && count <= MAX_SMALL_COUNT; count++)
        if (try_line(judge, line, unknowns, count, STAGE_FIT).stage == STAGE_DONE)
            return (struct result){STAGE_DONE};
    return widest;
}

/* ---- The job ---- */

/* On a site that grows, all that the script does not ask for in so many words is made up. */
static unsigned unknowns_of(const struct request *asked, const struct allocation *allocation)
{
    bool has_cpus = asked->origins[ASPECT_CPUS].kind != ORIGIN_DEFAULT;
    bool is_bare = !has_cpus && (asked->min_nodes || asked->gres.count);
    unsigned unknowns = UNKNOWN_HARDWARE;
    if (allocation->whole_nodes || is_bare)
        unknowns |= UNKNOWN_CPUS;
    if (allocation->whole_nodes || (is_bare && !asked->gres.count))
        unknowns |= UNKNOWN_GPUS;
    if (!asked->memory || (asked->memory_basis == MEMORY_PER_CPU && unknowns & UNKNOWN_CPUS) ||
        (asked->memory_basis == MEMORY_PER_GPU && unknowns & UNKNOWN_GPUS))
        unknowns |= UNKNOWN_MEMORY;
    return unknowns;
}

/* That it could get on a cluster of smaller nodes. */
static int64_t most_nodes(const struct request *asked)
{
    if (asked->max_nodes)
        return asked->max_nodes;
    if (asked->tasks)
        return divide_up(asked->tasks, larger_of(asked->tasks_per_node, 1));
    return asked->gres.count || asked->required_nodes ? UNLIMITED : 1;
}

/* Each component of a job was placed in a site that had grown for it alone, so they need one in common. */
static void adopt_nodes(struct site *site, const struct checked_job *checked, struct job *job)
{
    job->allocation.shares = (__typeof__(job->allocation.shares)){0};
    list_each(share, &checked->allocation.shares) {
        struct share moved = *share;
        moved.node = (int64_t)site->nodes.count;
        list_add(&site->nodes, checked->site->nodes.items[share->node]);
        list_add(&job->allocation.shares, moved);
    }
    list_each(type, &checked->site->gres_types)
        strings_add_once(&site->gres_types, *type);
    nodes_index(site);
}

static void start_jobs(struct judge *judge)
{
    const struct script_check *check = judge->check;
    struct site *site = &judge->site;
    *site = *check->engine->site;
    if (check->verdict > VERDICT_FAILS || check->jobs.count != judge->batch->components.count ||
        list_any(checked, &check->jobs, checked->allocation.shares.count == 0))
        return;
    if (site->grows) {
        site->nodes = (__typeof__(site->nodes)){0};
        site->gres_types = (struct strings){0};
    }
    list_each(checked, &check->jobs) {
        struct job *job = job_copy(checked->job);
        job->allocation = checked->allocation;
        /* So that nothing is asked of this machine, such as an MPI library. */
        job->request.simulation.enabled = true;
        if (site->grows) {
            const struct request *asked = &judge->batch->components.items[judge->jobs.count]->request;
            adopt_nodes(site, checked, job);
            judge->unknowns |= unknowns_of(asked, &job->allocation);
            /* Its variable for a default of memory could clash with another component's. */
            job->request.memory_basis = asked->memory_basis;
        }
        judge->nodes = larger_of(judge->nodes, (int64_t)job->allocation.shares.count);
        list_add(&judge->jobs, job);
    }
}

static struct strings job_environment(const struct judge *judge)
{
    struct strings all = {0}, environment = {0};
    if (judge->jobs.count) {
        struct submission leader = *judge->batch->components.items[0];
        leader.export_file = NULL;
        export_environment(&leader, &all);
        batch_export_options(judge->batch, &all);
        slurm_export_batch(&all, &judge->site, judge->jobs.items[0],
                           judge->jobs.count > 1 ? &judge->jobs : &(struct jobs){0});
    }
    list_each(entry, &all)
        if (text_after(*entry, "SLURM") || text_after(*entry, "SRUN_"))
            list_add(&environment, *entry);
    env_set_default(&environment, "SLURM_JOB_ID", "1");
    /* Whether there is a display is not the script's doing. */
    env_set(&environment, "DISPLAY", ":0");
    return environment;
}

static const char *count_text(int64_t count, const char *noun)
{
    return text_format("%s %s%s", count ? text_of_number(count) : "no", noun, count == 1 ? "" : "s");
}

/* As far as it is known. */
static const char *size_of(const struct judge *judge, const struct checked_job *job)
{
    const struct tres *tres = &job->granted;
    struct buf text = {0};
    buf_add(&text, count_text(tres->nodes, "node"));
    if (!(judge->unknowns & UNKNOWN_CPUS))
        buf_format(&text, ", %s", count_text(job->usable_cpus, "CPU"));
    if (!(judge->unknowns & UNKNOWN_MEMORY) && tres->memory)
        buf_format(&text, ", %s of memory", size_text((double)tres->memory, UNIT_MEGA, NULL));
    if (!(judge->unknowns & UNKNOWN_GPUS))
        buf_format(&text, ", %s", count_text(tres->gpus, "GPU"));
    return buf_text(&text);
}

/* ---- Each line ---- */

static void say_bad_option(const struct judge *judge, const struct shell_command *command, const char *words)
{
    words = text_replace(words, SHELL_UNKNOWN, "...");
    if (check_excuse_plugin_option(judge->check, command->line, srun.name, words))
        return;
    check_say(judge->check, command->line, SEVERITY_ERROR, "step-option", "srun refuses this: \"%s\"; %s",
              words,
              text_or(check_option_guess(judge->table, words), "correct the option (see srun --help)"));
    check_judge(judge->check, VERDICT_FAILS);
}

static void say_misfit(const struct judge *judge, const struct shell_command *command, struct result result)
{
    bool is_reached = shell_reaches(judge->script, command);
    const char *remedy =
        text_equal(result.words, TOO_MANY_TASKS)
            ? text_format("the site's MaxTasksPerNode is %s; ask for fewer tasks, or more nodes",
                          text_of_number(judge->site.max_tasks_per_node))
            : text_format("the job has %s; ask srun for less, or the job for more",
                          list_join(job, &judge->check->jobs, " + ", size_of(judge, job)));
    check_say(judge->check, command->line, is_reached ? SEVERITY_ERROR : SEVERITY_WARNING, "step-size",
              "%ssrun %s (\"%s\"): %s", is_reached ? "" : "if this line is reached, ",
              result.would_wait ? "waits for good" : "refuses this step", result.words, remedy);
    if (is_reached)
        check_judge(judge->check, VERDICT_FAILS);
}

static bool names_nodes(const struct step_line *line)
{
    return list_any(segment, line, list_any(use, segment, text_is_among(use->row->name, "exclude nodelist")));
}

static unsigned unknowns_for(const struct judge *judge, const struct step_line *line)
{
    unsigned unknowns = judge->unknowns | line->unknowns;
    if (!judge->site.grows)
        return unknowns;
    int64_t most = 0, asked = step_line_nodes(line);
    list_each(component, &judge->batch->components)
        most = larger_of(most, most_nodes(&(*component)->request));
    if (most > judge->nodes && line->count > judge->jobs.count)
        unknowns |= UNKNOWN_JOB;
    if (asked > judge->nodes && asked <= most)
        unknowns |= UNKNOWN_NODE_COUNT | UNKNOWN_GPUS;
    return unknowns | (names_nodes(line) ? UNKNOWN_NODES : 0);
}

static void judge_line(const struct judge *judge, const struct shell_command *command,
                       const struct shell_call *call)
{
    struct step_line line = step_line_read(judge->table, command, call, &judge->changes, &judge->environment);
    bool has_job = judge->jobs.count && !(line.unknowns & UNKNOWN_JOB);
    struct result plain = try_line(judge, &line, 0, 0, has_job && line.is_literal ? STAGE_FIT : STAGE_READ);
    if (plain.stage < STAGE_FIT || line.error) {
        say_bad_option(judge, command, plain.stage < STAGE_FIT ? plain.words : line.error);
        return;
    }
    if (list_any(segment, &line, segment->program && check_begins_with_dash(segment->program))) {
        check_say(judge->check, command->line, SEVERITY_ERROR, "typography",
                  "srun takes a word with a typographic dash for its program; type -- or - in its place");
        check_judge(judge->check, VERDICT_FAILS);
        return;
    }
    unsigned unknowns = unknowns_for(judge, &line);
    if (!has_job || unknowns & UNKNOWN_JOB)
        return;
    if (line.is_literal && plain.stage == STAGE_DONE) {
        if (step_line_nodes(&line) > judge->nodes && !(unknowns & UNKNOWN_NODE_COUNT))
            check_say(judge->check, command->line, SEVERITY_WARNING, "step-size",
                      "this step gets fewer nodes than it asks for: the job has %s",
                      count_text(judge->nodes, "node"));
        return;
    }
    struct result modest = try_counts(judge, &line, unknowns);
    if (modest.stage < STAGE_FIT)
        say_bad_option(judge, command, modest.words);
    else if (modest.stage == STAGE_FIT)
        say_misfit(judge, command, modest);
    else if (plain.stage == STAGE_FIT && !judge->jobs.items[0]->allocation.whole_nodes)
        check_say(
            judge->check, command->line, SEVERITY_NOTE, "step-size",
            "this step does not fit here (\"%s\"), but may at a centre, since the script leaves open what "
            "the job gets",
            plain.words);
}

void check_steps(struct script_check *check, const struct batch *batch, const struct shell_script *script)
{
    struct judge judge = {check, batch, script};
    bool is_redefined = shell_defines(script, srun.name);
    size_t count = 0;
    list_each(command, &script->commands) {
        struct shell_call call = shell_call_of(command);
        const char *name = call.words.count ? call.words.items[0].text : "";
        bool is_srun = text_equal(name, srun.name) || text_matches(name, "/*bin/srun");
        if (!is_srun || (is_redefined && !call.is_external) || call.words.count > MAX_WORDS)
            continue;
        if (count++ == 0) {
            judge.table = srun_option_table();
            judge.changes = shell_changes_of(script);
            start_jobs(&judge);
            judge.environment = job_environment(&judge);
        }
        if (count > MAX_LINES || judge.changes.count > MAX_CHANGES) {
            check_say(check, command->line, SEVERITY_NOTE, "long-script",
                      "srun lines are not judged from here on");
            return;
        }
        judge_line(&judge, command, &call);
    }
}
