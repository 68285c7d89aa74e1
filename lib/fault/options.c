#include "fault/options.h"

#include <stdlib.h>

#include "base/fail.h"
#include "base/units.h"

static bool set_count(const struct option_row *row, const char *value, void *target)
{
    int64_t *count = option_member(row, target);
    int64_t least = row->tag & (TAKES_TIMES | TAKES_POLLS) ? 1 : 0;
    int64_t most = row->tag == TAKES_EXIT ? UINT8_MAX : UNLIMITED;

    if (text_to_number(value, count) && *count >= least && *count <= most)
        return true;
    complain("--%s takes a whole number from %lld%s, not '%s'", row->name, (long long)least,
             most == UNLIMITED ? " up" : " to 255", value);
    return false;
}

static bool set_rate(const struct option_row *row, const char *value, void *target)
{
    char *end;
    double *rate = option_member(row, target);
    *rate = strtod(value, &end);
    if (*value && !*end && *rate >= 0 && *rate <= 1)
        return true;
    complain("--rate takes a number from 0 to 1, not '%s'", value);
    return false;
}

static bool add_line(const struct option_row *row, const char *value, void *target)
{
    const char **text = option_member(row, target);
    *text = *text ? text_format("%s%s%s", *text, text_ends_with(*text, "\n") ? "" : "\n", value) : value;
    return true;
}

#define ROW(option, placeholder, setter, member, bit, text)                          \
    {                                                                                \
        .name = (option), .value = (placeholder), .set = (setter),                   \
        .offset = offsetof(struct typed_fault, member), .tag = (bit), .help = (text) \
    }

const struct option_row fault_option_rows[] = {
    ROW("command", "NAME", option_add_list, fault.commands, TAKES_COMMAND,
        "only this command; may be repeated"),
    ROW("job", "ID", option_set_text, job, TAKES_JOB, "only this job, array or task"),
    ROW("name", "GLOB", option_set_text, fault.job_name, TAKES_NAME,
        "only jobs, or submissions of jobs, with such a name"),
    ROW("skip", "N", set_count, fault.skip, TAKES_SKIP, "spare the first N"),
    ROW("times", "N", set_count, fault.times, TAKES_TIMES, "strike N times in all"),
    ROW("for", "DURATION", option_set_duration, lifetime, TAKES_FOR, "last this long on the cluster's clock"),
    ROW("rate", "P", set_rate, fault.rate, TAKES_RATE, "strike with this probability"),
    ROW("seed", "S", option_set_number, fault.seed, TAKES_SEED,
        "for --rate; the same seed strikes the same ones"),
    ROW("after", "DURATION", option_set_duration, fault.after, TAKES_AFTER,
        "when the job has run this long; by default at once"),
    ROW("delay", "DURATION", option_set_duration, fault.delay, TAKES_DELAY, "how late, or how far behind"),
    ROW("polls", "N", set_count, fault.polls, TAKES_POLLS,
        "the number of queue queries that find the job pending"),
    ROW("exit", "N", set_count, exit_code, TAKES_EXIT, "the exit status; by default 1"),
    ROW("stdout", "TEXT", add_line, fault.output, TAKES_STDOUT,
        "a line for standard output; may be repeated"),
    ROW("stderr", "TEXT", add_line, fault.error, TAKES_STDERR, "a line for standard error; may be repeated"),
    {0},
};

static const char *option_names(unsigned options, const char *separator)
{
    struct strings names = {0};
    for (const struct option_row *row = fault_option_rows; row->name; row++)
        if (options & (unsigned)row->tag)
            list_add(&names, text_format("--%s", row->name));
    return strings_join(&names, separator);
}

static enum fault_kind read_kind(const char *scheduler, enum fault_kind foreign_kind, const char *name)
{
    struct strings names = {0};
    for (enum fault_kind kind = 0; kind < FAULT_KINDS; kind++) {
        if (kind == foreign_kind)
            continue;
        if (text_equal_nocase(name, fault_kinds[kind].name))
            return kind;
        list_add(&names, fault_kinds[kind].name);
    }
    die_usage("%s; the kinds are: %s",
              name ? text_format("%s has no fault '%s'", scheduler, name) : "a fault needs a kind",
              strings_join(&names, ", "));
}

static void check_given(const struct fault_kind_row *kind, unsigned given)
{
    if (given & ~kind->takes)
        die_usage("%s does not apply to %s, which takes: %s", option_names(given & ~kind->takes, " or "),
                  kind->name, option_names(kind->takes, ", "));
    if (kind->needs && !(given & kind->needs))
        die_usage("%s needs %s", kind->name, option_names(kind->needs, " or "));
    if (given & TAKES_DELAY && given & TAKES_POLLS)
        die_usage("%s takes --delay or --polls, not both", kind->name);
    if (given & TAKES_SEED && !(given & TAKES_RATE))
        die_usage("--seed needs --rate");
}

struct typed_fault fault_read(const char *scheduler, enum fault_kind foreign_kind,
                              const struct strings *words)
{
    struct typed_fault typed = {
        .fault = {.job_task = NO_TASK, .rate = 1}, .lifetime = UNLIMITED, .exit_code = 1};
    struct fault *fault = &typed.fault;
    struct arguments arguments = options_scan(fault_option_rows, words, OPTIONS_ANYWHERE);
    unsigned given = 0;

    fault->kind = (int)read_kind(scheduler, foreign_kind,
                                 arguments.operands.count ? arguments.operands.items[0] : NULL);
    const struct fault_kind_row *kind = &fault_kinds[fault->kind];
    if (arguments.error || arguments.operands.count > 1)
        die_usage("%s; %s takes: %s",
                  arguments.error ? arguments.error
                                  : text_format("unexpected argument '%s'", arguments.operands.items[1]),
                  kind->name, option_names(kind->takes, ", "));
    list_each(use, &arguments.options) {
        if (given & (unsigned)use->row->tag & ~(unsigned)(TAKES_COMMAND | TAKES_STDOUT | TAKES_STDERR))
            die_usage("--%s is given twice; add a fault for each value", use->row->name);
        given |= (unsigned)use->row->tag;
        list_add(&fault->words, text_format("--%s", use->row->name));
        list_add(&fault->words, use->value);
        if (!option_apply(use, &typed))
            exit(EXIT_USAGE);
    }
    if (given & TAKES_DELAY && !fault->delay && fault->kind == FAULT_START_DELAY)
        fault->rate = 0; /* no delay at all, not one without end */
    fault->exit_code = kind->takes & TAKES_EXIT ? (int)typed.exit_code : 0;
    check_given(kind, given);
    return typed;
}
