#include "base/fail.h"
#include "slurm/dialect.h"
#include "slurm/sacct/sacct.h"

extern const struct command cmd_seff;

struct seff_options {
    bool shows_data, help, version;
};

#define FLAG(member) .set = option_set_flag, .offset = offsetof(struct seff_options, member)
static const struct option_row options[] = {
    {NULL, 'd', FLAG(shows_data), .help = "first print the plain figures"},
    {NULL, 'f', "WORD", .support = OPTION_NO_EFFECT, .help = "ignored, as by Slurm's"},
    {NULL, 'h', FLAG(help), .help = "print this help"},
    {NULL, 'v', FLAG(version), .help = "print seff's version"},
    {0},
};

/* True if an option takes the next word as its value. An unknown letter is only remarked on. */
static bool read_letters(const char *letters, struct seff_options *chosen)
{
    for (; *letters; letters++) {
        const struct option_row *row = options;
        while (row->letter && row->letter != *letters)
            row++;
        if (row->value)
            return !letters[1];
        if (row->letter)
            option_apply(&(struct option_use){row, NULL}, chosen);
        else
            console_fail("Unknown option: %c", *letters);
    }
    return false;
}

/* Gives the operands. */
static struct strings read_options(const struct strings *words, struct seff_options *chosen)
{
    size_t next = 0;

    while (next < words->count && words->items[next][0] == '-' && words->items[next][1]) {
        const char *word = words->items[next++];
        if (text_equal(word, "--"))
            break;
        if (!text_equal(word, "--help") && !text_equal(word, "--version"))
            next += read_letters(word + 1, chosen);
    }
    return words_after(words, next);
}

/* The real seff is a script, and Slurm's library complains in its interpreter's name. */
static bool read_job_ids(const char *list, struct job_refs *jobs)
{
    program_set_name("perl");
    bool is_valid = record_read_job_ids(list, jobs);
    program_set_name(cmd_seff.name);
    return is_valid;
}

static int run(const struct strings *words)
{
    struct seff_options chosen = {0};
    struct strings operands = read_options(words, &chosen);
    struct job_refs jobs = {0};

    if (chosen.version) {
        puts("seff Version 2.1");
        return 1;
    }
    if (chosen.help || operands.count != 1) {
        command_print_help(stdout, &cmd_seff);
        return 1;
    }
    if (!read_job_ids(operands.items[0], &jobs))
        return 1;
    struct session *session = session_open(&cmd_seff);
    session_read(session);
    return seff_print(stdout, session, &jobs, chosen.shows_data);
}

const struct command cmd_seff = {
    .name = "seff",
    .synopsis = "[OPTION...] JOB",
    .summary = "show how much of its CPUs and memory a job used",
    .notes = "The figures are those that sacct has. A simulated job has used nothing.",
    .dialect = &dialect_slurm,
    .service = SERVICE_BOTH,
    .options = options,
    .run = run,
};
