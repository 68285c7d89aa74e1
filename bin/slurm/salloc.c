#include <unistd.h>

#include "slurm/dialect.h"
#include "slurm/srun/holder.h"
#include "slurm/text/names.h"

extern const struct command cmd_salloc;

static bool set_bell(const struct option_row *row, const char *value, void *target)
{
    (void)value;
    ((struct component *)target)->bell = row->tag;
    return true;
}

static bool set_kill_signal(const struct option_row *row, const char *value, void *target)
{
    (void)row;
    return (((struct component *)target)->kill_signal = value ? slurm_signal_number(value) : SIGTERM) != 0;
}

static const struct option_row own_rows[] = {
    {.name = "bell",
     .env = "SALLOC_BELL",
     .set = set_bell,
     .tag = true,
     .help = "ring the terminal's bell when the job starts"},
    {.name = "immediate",
     .letter = 'I',
     .value = "SECONDS",
     .value_optional = true,
     .env = "SALLOC_IMMEDIATE",
     .set = component_set_immediate,
     .offset = COMPONENT_AT(immediate),
     .help = "fail unless the job starts at once, or this soon"},
    {.name = "kill-command",
     .letter = 'K',
     .value = "SIGNAL",
     .value_optional = true,
     .env = "SALLOC_KILL_CMD",
     .set = set_kill_signal,
     .invalid = "Invalid --kill-command specification",
     .help = "send COMMAND this signal (TERM by default) if the allocation is revoked"},
    {.name = "no-bell", .env = "SALLOC_NO_BELL", .set = set_bell, .help = "never ring the bell"},
    {.name = "no-shell",
     .set = option_set_flag,
     .offset = COMPONENT_AT(no_shell),
     .help = "return at once, and leave the job for srun --jobid and scancel"},
    {.name = "x11",
     .value = "NODES",
     .value_optional = true,
     .support = OPTION_NO_EFFECT,
     .set = component_set_x11,
     .help = "forward the X display, which tasks here reach anyway"},
    {0},
};

static const struct option_row *salloc_option_table(void)
{
    return submit_option_table(SUBMITTER_SALLOC, own_rows);
}

static int salloc_run(const struct strings *words)
{
    struct invocation invocation;
    if (!invocation_read(stdout, &invocation, &cmd_salloc, SUBMITTER_SALLOC, words))
        return invocation.status;
    struct component *last = invocation.last_typed;
    list_each(component, &invocation.components) {
        struct request *request = &(*component)->submission.request;
        request->name = text_or(request->name, invocation.first->no_shell ? "no-shell" : "interactive");
        request->command = last->command.count ? last->command.items[0] : NULL;
    }
    if (!invocation_check(&invocation))
        return invocation.status;
    return salloc_carry_out(session_open(&cmd_salloc), &invocation);
}

const struct command cmd_salloc = {
    .name = "salloc",
    .synopsis = "[OPTIONS] [: OPTIONS]... [COMMAND [ARGUMENTS]]",
    .summary = "hold an allocation while a command or a shell runs",
    .notes = "COMMAND, or your shell, runs here with the job's variables, and srun inside it starts steps on "
             "the job's "
             "nodes. The job ends when it does. Options also come from SALLOC_* variables.",
    .dialect = &dialect_slurm,
    .service = SERVICE_CONTROLLER,
    .list_options = salloc_option_table,
    .run = salloc_run,
};
