#include "sge/qconf/qconf.h"
#include "sge/cli/words.h"
#include "sge/dialect.h"

extern const struct command cmd_qconf;

static int qconf_run(const struct strings *words)
{
    struct sge_words scan = sge_words_scan(qconf_options(), words, true);

    if (!words->count)
        return sge_misuse(&cmd_qconf, "ERROR! no option argument");
    if (sge_words_use(&scan.arguments, "help"))
        return sge_print_usage(stdout, &cmd_qconf, 0);
    struct session *session = session_open(&cmd_qconf);
    session_read(session);
    return qconf_print(stdout, session, &scan);
}

const struct command cmd_qconf = {
    .name = "qconf",
    .synopsis = "[options]",
    .summary = "show the configuration of a Grid Engine cell",
    .notes = "The cell is described by its site file, so the options that add, change or delete objects are "
             "refused.",
    .dialect = &dialect_sge,
    .service = SERVICE_CONTROLLER,
    .list_options = qconf_options,
    .run = qconf_run,
};
