#include "slurm/sbcast/sbcast.h"

#include "slurm/dialect.h"

extern const struct command cmd_sbcast;

static int run(const struct strings *words)
{
    struct sbcast sbcast;

    if (!sbcast_read(&sbcast, words))
        return 1;
    if (console_print_info(stdout, &cmd_sbcast, sbcast.info))
        return 0;
    return sbcast_carry_out(session_open(&cmd_sbcast), &sbcast);
}

const struct command cmd_sbcast = {
    .name = "sbcast",
    .synopsis = "[OPTION...] SOURCE DESTINATION",
    .summary = "copy a file to the nodes of a running job",
    .notes = "The nodes share this machine's files, so one copy is made for all of them. It stays when the "
             "job ends.",
    .dialect = &dialect_slurm,
    .service = SERVICE_CONTROLLER,
    .options = sbcast_option_table,
    .run = run,
};
