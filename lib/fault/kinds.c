#include "fault/kinds.h"

enum {
    COUNTED = TAKES_SKIP | TAKES_TIMES | TAKES_FOR | TAKES_RATE | TAKES_SEED,
    ON_ACCOUNTING = COUNTED | TAKES_COMMAND,
    ON_COMMANDS = ON_ACCOUNTING | TAKES_NAME,
    ON_JOBS = COUNTED | TAKES_JOB | TAKES_NAME,
    ENDING = ON_JOBS | TAKES_AFTER,
    TEXTS = TAKES_STDOUT | TAKES_STDERR,
};

const struct fault_kind_row fault_kinds[FAULT_KINDS] = {
    [FAULT_SOCKET_TIMEOUT] = {"socket-timeout", REACHES_CONTROLLER, true, ON_COMMANDS, 0,
                              "the command times out, having done nothing"},
    [FAULT_LOST_REPLY] = {"lost-reply", REACHES_CONTROLLER, true, ON_COMMANDS, 0,
                          "the command does its work, then times out"},
    [FAULT_CONTROLLER_DOWN] = {"controller-down", REACHES_CONTROLLER, true, ON_COMMANDS, 0,
                               "commands cannot reach the controller; jobs go on"},
    [FAULT_DATABASE_DOWN] = {"database-down", REACHES_ACCOUNTING, true, ON_ACCOUNTING, 0,
                             "accounting commands cannot reach their records"},
    [FAULT_ACCOUNTING_DISABLED] = {"accounting-disabled", REACHES_ACCOUNTING, true, ON_ACCOUNTING, 0,
                                   "accounting commands say that there are no records"},
    [FAULT_SLOW] = {"slow", REACHES_ALL, false, ON_COMMANDS | TAKES_DELAY, TAKES_DELAY,
                    "the command answers --delay late"},
    [FAULT_NOISE] = {"noise", REACHES_ALL, false, ON_COMMANDS | TEXTS, TEXTS,
                     "--stdout and --stderr come before the normal output"},
    [FAULT_ERROR] = {"error", REACHES_ALL, true, ON_COMMANDS | TEXTS | TAKES_EXIT, 0,
                     "the command prints --stderr and exits with --exit"},
    [FAULT_ACCOUNTING_LAG] = {"accounting-lag", REACHES_ACCOUNTING, false, ON_ACCOUNTING | TAKES_DELAY,
                              TAKES_DELAY, "accounting shows the cluster as it was --delay ago"},
    [FAULT_START_DELAY] = {"start-delay", REACHES_JOBS, false, ON_JOBS | TAKES_DELAY | TAKES_POLLS, 0,
                           "a job waits for --delay, for --polls, or until cleared"},
    [FAULT_OUT_OF_MEMORY] = {"out-of-memory", REACHES_JOBS, false, ENDING, 0,
                             "the job is killed for its use of memory"},
    [FAULT_TIMEOUT] = {"timeout", REACHES_JOBS, false, ENDING, 0, "the job ends as at its time limit"},
    [FAULT_NODE_FAIL] = {"node-fail", REACHES_JOBS, false, ENDING, 0,
                         "the job's node fails; it is requeued if it may be"},
    [FAULT_PREEMPT] = {"preempt", REACHES_JOBS, false, ENDING, 0,
                       "the job is preempted; it is requeued if it may be"},
    [FAULT_CANCEL] = {"cancel", REACHES_JOBS, false, ENDING, 0, "the administrator cancels the job"},
    [FAULT_EXIT] = {"exit", REACHES_JOBS, false, ENDING | TAKES_EXIT, 0,
                    "the job ends with the status --exit"},
    [FAULT_LAUNCH_FAILED] = {"launch-failed", REACHES_JOBS, false, ON_JOBS, 0,
                             "Slurm: the launch fails, and the job is held"},
    [FAULT_ERROR_STATE] = {"error-state", REACHES_JOBS, false, ON_JOBS, 0,
                           "Grid Engine: the job goes into Eqw"},
};

bool fault_reaches(enum fault_kind kind, const struct command *command)
{
    enum fault_reach reach = fault_kinds[kind].reach;
    return reach == REACHES_ALL || (reach == REACHES_CONTROLLER && command->service == SERVICE_CONTROLLER) ||
           (reach == REACHES_ACCOUNTING && command->service == SERVICE_ACCOUNTING);
}
