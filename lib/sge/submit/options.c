#include "sge/submit/options.h"

#define AT(member) offsetof(struct sge_draft, member)

// clang-format off
#define HELP_ROW \
    {.name = "help", .set = option_set_flag, .offset = AT(help), .help = "print this help"}

#define USERS_ROW \
    {.name = "u", .value = "USER,...", .set = option_add_list, .offset = AT(users), \
     .help = "act on all jobs of these users"}

#define HOLDS_ROW(letters, setter, text) \
    {.name = "h", .value = (letters), .set = (setter), .tag = ROLE_ONCE, .help = (text), \
     .invalid = "Unknown hold list \"%s\" specified to -h option"}

/* What describes a job, for qsub and qalter alike. */
#define JOB_ROWS \
    {.name = "a", .value = "DATE", .set = sge_set_date, .offset = AT(request.begin), .tag = ROLE_ONCE, \
     .help = "start no earlier than [[CC]YY]MMDDhhmm[.SS]"}, \
    {.name = "A", .value = "ACCOUNT", .set = sge_set_text, .offset = AT(details.account), \
     .tag = ROLE_ONCE, .help = "label for the accounting record"}, \
    {.name = "ac", .value = "NAME[=VALUE],...", .set = sge_set_assignments, \
     .invalid = "Wrong context list format -ac \"%s\"", .help = "add to the job's context"}, \
    {.name = "ar", .value = "ID", .set = sge_set_reservation, .offset = AT(reservation), \
     .tag = ROLE_ONCE, .invalid = "invalid advance reservation id, must be an unsigned integer", \
     .help = "run in an advance reservation; only a cell that grows takes one"}, \
    {.name = "binding", .value = "[set|env|pe] STRATEGY", .support = OPTION_NO_EFFECT, \
     .set = sge_set_binding, .offset = AT(details.binding), \
     .help = "bind to cores: checked and shown, but not applied"}, \
    {.name = "c", .value = "WHEN", .set = sge_set_checkpoint, .offset = AT(details.checkpoint_when), \
     .help = "when to checkpoint; only n is possible without -ckpt"}, \
    {.name = "ckpt", .value = "NAME", .set = sge_set_text, .offset = AT(request.checkpoint_env), .help = "checkpointing environment; no checkpoint is made"}, \
    {.name = "cwd", .set = sge_set_current_folder, .offset = AT(details.cwd), \
     .help = "run in the current folder instead of the home folder"}, \
    {.name = "dc", .value = "NAME,...", .set = sge_set_assignments, \
     .invalid = "Wrong context list format -dc \"%s\"", .help = "remove from the job's context"}, \
    {.name = "dl", .value = "DATE", .set = sge_set_date, .offset = AT(details.deadline), \
     .tag = ROLE_ONCE, .help = "deadline; no user is entitled to one"}, \
    {.name = "e", .value = "[HOST:]PATH,...", .set = sge_add_paths, .offset = AT(details.stderr_paths), \
     .invalid = "Wrong path list format \"%s\" specified to -e option", \
     .help = "file or folder for standard error"}, \
    {.name = "hard", .tag = ROLE_HARD, .help = "the -l and -q that follow must be met"}, \
    {.name = "hold_jid", .value = "JOB,...", .set = sge_add_predecessors, \
     .offset = AT(details.hold_jids), \
     .invalid = "Wrong jid_hold list format \"%s\" specified to -hold_jid option", \
     .help = "wait for these jobs, given by id, name or pattern"}, \
    {.name = "hold_jid_ad", .value = "JOB,...", .set = sge_add_predecessors, \
     .offset = AT(details.hold_jids_ad), \
     .invalid = "Wrong jid_hold_ad list format \"%s\" specified to -hold_jid_ad option", \
     .help = "each task waits for the same task of these arrays"}, \
    {.name = "i", .value = "[HOST:]PATH,...", .set = sge_add_paths, .offset = AT(details.stdin_paths), \
     .invalid = "Wrong path list format \"%s\" specified to -e option", \
     .help = "file for standard input"}, \
    {.name = "j", .value = "y|n", .set = sge_set_answer, .offset = AT(details.merge), .tag = ROLE_ONCE, \
     .help = "send standard error to the output file"}, \
    {.name = "js", .value = "SHARE", .support = OPTION_NO_EFFECT, .set = sge_set_unsigned, \
     .offset = AT(details.job_share), .invalid = "invalid jobshare, must be an unsigned integer", \
     .help = "weight among the owner's jobs: only shown"}, \
    {.name = "l", .value = "NAME[=VALUE],...", .set = sge_add_resources, .offset = AT(request.resources), \
     .invalid = "Wrong resource list format \"%s\" specified to -l option", \
     .help = "ask for resources, such as h_rt=1:00:00,h_vmem=2G"}, \
    {.name = "m", .value = "b|e|a|s|n", .set = sge_add_mail_events, .offset = AT(request.mail_events), \
     .invalid = "Wrong mail options list format \"%s\" specified to -m option", \
     .help = "mail at the beginning, the end, an abort, a suspension, or never"}, \
    {.name = "M", .value = "USER[@HOST],...", .set = sge_add_addresses, .offset = AT(details.mail_list), \
     .invalid = "Wrong mail list format \"%s\" specified to -M option", .help = "whom that mail is for"}, \
    {.name = "masterq", .value = "QUEUE,...", .set = sge_add_queues, .offset = AT(request.leader_partitions), \
     .invalid = "Wrong queue list format \"%s\" specified to -masterq option", \
     .help = "queues that may run a parallel job's script"}, \
    {.name = "N", .value = "NAME", .set = sge_set_name, .offset = AT(request.name), .tag = ROLE_ONCE, \
     .help = "the job's name"}, \
    {.name = "notify", .set = option_set_flag, .offset = AT(details.notify), \
     .help = "send SIGUSR2 before a kill, and SIGUSR1 before a suspension"}, \
    {.name = "o", .value = "[HOST:]PATH,...", .set = sge_add_paths, .offset = AT(details.stdout_paths), \
     .invalid = "Wrong stdout path list format \"%s\" specified to -o option", \
     .help = "file or folder for standard output"}, \
    {.name = "p", .value = "PRIORITY", .set = sge_set_priority, .offset = AT(request.nice), \
     .invalid = "invalid priority \"%s\".  Must be an integer from -1023 to 1024", \
     .help = "from -1023 to 1024; above 0 only for managers"}, \
    {.name = "P", .value = "PROJECT", .set = sge_set_text, .offset = AT(request.account), \
     .tag = ROLE_ONCE, .help = "the job's project"}, \
    {.name = "pe", .value = "NAME SLOTS", .set = sge_set_parallel_env, \
     .offset = AT(request.parallel_env), .tag = ROLE_ONCE, \
     .help = "run in a parallel environment, on N or N-M slots"}, \
    {.name = "q", .value = "QUEUE,...", .set = sge_add_queues, .offset = AT(request.partitions), \
     .tag = ROLE_QUEUES, .invalid = "Wrong queue list format \"%s\" specified to -q option", \
     .help = "queues that may run the job: names, patterns or QUEUE@HOST"}, \
    {.name = "r", .value = "y|n", .set = sge_set_answer, .offset = AT(request.requeue), .tag = ROLE_ONCE, \
     .help = "run again after a host failure"}, \
    {.name = "R", .value = "y|n", .support = OPTION_NO_EFFECT, .set = sge_set_answer, \
     .offset = AT(details.reserve), .tag = ROLE_ONCE, \
     .help = "reserve resources while waiting: only shown"}, \
    {.name = "S", .value = "[HOST:]PATH,...", .set = sge_add_paths, .offset = AT(details.shells), \
     .invalid = "Wrong shell list format \"%s\" specified to -S option", \
     .help = "the shell for a binary job, and for scripts where the queue says so"}, \
    {.name = "sc", .value = "NAME[=VALUE],...", .set = sge_set_assignments, \
     .invalid = "Wrong context list format -sc \"%s\"", .help = "replace the job's context"}, \
    {.name = "soft", .tag = ROLE_SOFT, .help = "the -l and -q that follow are only wishes"}, \
    {.name = "tc", .value = "COUNT", .set = sge_set_concurrency, .offset = AT(request.throttle), \
     .invalid = "invalid task concurrency number \"%s\". Must be an integer greater or equal to 0.", \
     .help = "run at most this many of an array's tasks at once"}, \
    {.name = "v", .value = "NAME[=VALUE],...", .set = sge_set_assignments, \
     .invalid = "Wrong variable list format -v \"%s\" or environment variable not set", \
     .help = "give the job these variables"}, \
    {.name = "V", .set = option_set_flag, .offset = AT(export_all), \
     .help = "give the job the whole environment"}, \
    {.name = "verify", .set = option_set_flag, .offset = AT(verify), \
     .help = "show what would be sent, and send nothing"}, \
    {.name = "w", .value = "e|w|n|p|v", .set = sge_set_validation, .offset = AT(details.validation), \
     .tag = ROLE_ONCE, .help = "if no queue suits: refuse, warn, or neither; p and v only report"}, \
    {.name = "wd", .value = "FOLDER", .set = sge_set_text, .offset = AT(details.cwd), \
     .help = "run in this folder"}, \
    {.name = "@", .value = "FILE", .tag = ROLE_INCLUDE, .help = "read more options from a file"}, \
    {.name = "display", .value = "DISPLAY", .tag = ROLE_FOREIGN}, \
    {.name = "he", .value = "y|n", .tag = ROLE_FOREIGN}, \
    {.name = "inherit", .tag = ROLE_FOREIGN}, \
    {.name = "noshell", .tag = ROLE_FOREIGN}, \
    {.name = "nostdin", .tag = ROLE_FOREIGN}, \
    {.name = "verbose", .tag = ROLE_FOREIGN}

const struct option_row sge_qsub_options[] = {
    JOB_ROWS,
    {.name = "b", .value = "y|n", .set = sge_set_answer, .offset = AT(details.binary), .tag = ROLE_ONCE,
     .help = "take the operands as a command line, not as a script to copy"},
    {.name = "C", .value = "PREFIX", .set = option_set_text, .offset = AT(details.directive_prefix),
     .tag = ROLE_ONCE, .help = "what starts a directive, instead of #$"},
    {.name = "clear", .tag = ROLE_CLEAR, .help = "forget all options so far"},
    {.name = "h", .set = sge_set_held, .offset = AT(request.held), .tag = ROLE_ONCE,
     .help = "submit on hold"},
    {.name = "jsv", .value = "SCRIPT", .support = OPTION_REFUSED,
     .help = "have a script verify the submission"},
    {.name = "now", .value = "y|n", .set = sge_set_answer, .offset = AT(details.immediate),
     .tag = ROLE_ONCE, .help = "start at once or not at all"},
    {.name = "pty", .value = "y|n", .support = OPTION_NO_EFFECT, .set = sge_set_answer,
     .offset = AT(terminal), .help = "run in a pseudo-terminal"},
    {.name = "shell", .value = "y|n", .set = sge_set_answer, .offset = AT(details.no_shell),
     .tag = ROLE_ONCE, .help = "with -b y, whether a shell reads the command line"},
    {.name = "sync", .value = "y|n", .set = sge_set_answer, .offset = AT(sync), .tag = ROLE_ONCE,
     .help = "wait for the job, and exit as it did"},
    {.name = "t", .value = "FIRST[-LAST[:STEP]]", .set = sge_set_tasks, .offset = AT(details.task_range),
     .invalid = "-t option only allows one range specification", .help = "submit an array of tasks"},
    {.name = "terse", .set = option_set_flag, .offset = AT(terse), .help = "print only the job's id"},
    {.name = "u", .value = "USER,..."},
    {.name = "ot", .value = "TICKETS", .tag = ROLE_FOREIGN},
    HELP_ROW,
    {0},
};

const struct option_row sge_qalter_options[] = {
    JOB_ROWS,
    HOLDS_ROW("u|o|s|U|O|S|n", sge_alter_holds,
              "set a user, operator or system hold; capitals remove one, and n all"),
    {.name = "ot", .value = "TICKETS", .support = OPTION_NO_EFFECT, .set = sge_set_unsigned,
     .offset = AT(details.override_tickets),
     .invalid = "invalid override tickets, must be an unsigned integer",
     .help = "override tickets, for managers: only shown"},
    {.name = "C", .value = "PREFIX", .tag = ROLE_FOREIGN},
    {.name = "clear", .tag = ROLE_FOREIGN},
    {.name = "jsv", .value = "SCRIPT", .support = OPTION_REFUSED, .help = "have a script verify the change"},
    {.name = "now", .value = "y|n", .tag = ROLE_FOREIGN},
    {.name = "pty", .value = "y|n", .tag = ROLE_FOREIGN},
    {.name = "sync", .value = "y|n", .tag = ROLE_FOREIGN},
    {.name = "terse", .tag = ROLE_FOREIGN},
    USERS_ROW,
    HELP_ROW,
    {0},
};

const struct option_row sge_qhold_options[] = {
    HOLDS_ROW("u|o|s", sge_add_holds, "which holds to set: user (the default), operator, system"),
    USERS_ROW,
    HELP_ROW,
    {0},
};

const struct option_row sge_qrls_options[] = {
    HOLDS_ROW("u|o|s", sge_remove_holds, "which holds to remove: user (the default), operator, system"),
    USERS_ROW,
    HELP_ROW,
    {0},
};

const struct option_row sge_qresub_options[] = {
    HOLDS_ROW("u|o|s", sge_add_holds, "holds to put on the copies: user, operator, system"),
    HELP_ROW,
    {0},
};
// clang-format on

static const struct option_row qrsh_rows[] = {
    {.name = "inherit", .help = "run a task of this parallel job: HOST comes before the command"},
    {.name = "noshell",
     .set = option_set_flag,
     .offset = AT(details.no_shell),
     .help = "run the command without a shell"},
    {.name = "nostdin",
     .set = option_set_flag,
     .offset = AT(details.no_input),
     .help = "give the command no input"},
    {.name = "pty",
     .value = "y|n",
     .support = OPTION_NO_EFFECT,
     .set = sge_set_answer,
     .offset = AT(terminal),
     .help = "make a terminal or not: the job has this command's own, if there is one"},
    {.name = "verbose",
     .set = option_set_flag,
     .offset = AT(verbose),
     .help = "report the submission and the start"},
    {.name = "verify", .support = OPTION_REFUSED, .help = "show what would be sent"},
    {0},
};

static bool is_taken(enum sge_form form, const char *name)
{
    static const char batch_only[] = "a C i r S shell sync t tc terse";
    static const char for_tasks[] = "@ cwd help inherit noshell nostdin pty v V verbose wd";
    static const char for_logins[] =
        "@ A ac ar binding clear dc e hard help j js jsv l m M masterq N noshell now "
        "o p P pe pty q R sc soft verbose verify w";
    struct strings names = strings_split(form == FORM_COMMAND ? batch_only
                                         : form == FORM_TASK  ? for_tasks
                                                              : for_logins,
                                         " ");
    if (form == FORM_QRSH_LOGIN)
        list_add(&names, "nostdin");
    return strings_contain(&names, name) != (form == FORM_COMMAND);
}

const struct option_row *sge_options_of(enum sge_form form)
{
    if (form == FORM_BATCH)
        return sge_qsub_options;
    struct {
        LIST_OF(struct option_row);
    } rows = {0};
    for (const struct option_row *row = sge_qsub_options; row->name; row++) {
        const struct option_row *own = sge_find_option(qrsh_rows, text_format("-%s", row->name));
        if (!is_taken(form, row->name))
            list_add(&rows, (struct option_row){.name = row->name, .value = row->value, .tag = ROLE_FOREIGN});
        else
            list_add(&rows, own ? *own : *row);
    }
    list_add(&rows, (struct option_row){0});
    return rows.items;
}
