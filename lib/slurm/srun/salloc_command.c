/* What salloc does while it holds its allocation. Each releases it, and gives salloc's exit status. */
#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <poll.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/fail.h"
#include "cluster/folder.h"
#include "machine/processes.h"
#include "machine/programs.h"
#include "machine/spool.h"
#include "slurm/srun/holder.h"
#include "slurm/srun/step.h"

#define INTERACTIVE_STEP_OPTIONS "--interactive --preserve-env --pty $SHELL"

static const struct job *job_as_stored(const struct holder *holder)
{
    struct session *session = holder->session;
    const struct job *job = holder->jobs.items[0];
    if (folder_has_cluster(session->home)) {
        session_read(session);
        job = store_load_job(session->store, job->key);
        session_end(session);
    }
    return job;
}

static bool has_been_stopped(const struct job *job)
{
    return !job_is_simulated(job) && (job->completing || !job_is_active(job));
}

static void announce_revocation(const struct job *job, const struct invocation *invocation)
{
    if (job->state == JOB_TIMEOUT)
        invocation_inform(invocation,
                          "Job %" PRId64 " has exceeded its time limit and its allocation has been revoked.",
                          job->id);
    else
        invocation_inform(invocation, "Job allocation %" PRId64 " has been revoked.", job->id);
}

/* The command runs on the login node, so it outlives a revoked allocation unless -K or a terminal says
 * otherwise. Gives whether that happened. */
static bool await_command(struct holder *holder, const struct invocation *invocation, pid_t child,
                          int *status)
{
    int signals = holder->session->interrupt;
    int farewell = invocation->first->kill_signal ? invocation->first->kill_signal
                   : isatty(STDIN_FILENO)         ? SIGHUP
                                                  : 0;
    bool revoked = false;
    while (waitpid(child, status, WNOHANG) == 0) {
        struct pollfd events[] = {{signals, POLLIN}, {holder->orders, POLLIN}};
        poll(events, COUNT_OF(events), -1);
        if (holder_take_orders(holder->orders, invocation)) {
            revoked = true;
            announce_revocation(job_as_stored(holder), invocation);
            holder_release(holder, (struct outcome){0}, false);
            kill(child, farewell);
        }
        if (os_take_signal(signals, NULL) == SIGHUP)
            kill(child, SIGHUP);
    }
    if (revoked)
        return true;
    /* Steps hear of a job's end first, so the command may be over before the order is here. */
    const struct job *job = job_as_stored(holder);
    revoked = holder_take_orders(holder->orders, invocation) || has_been_stopped(job);
    if (revoked)
        announce_revocation(job, invocation);
    return revoked;
}

/* For a salloc with no command: the user's shell, here or in a step on the job's first node. */
static const struct strings *shell_command(const struct holder *holder, struct strings *environment)
{
    const struct settings *settings = &holder->session->engine->site->settings;
    struct strings parameters = strings_split(settings_get(settings, "LaunchParameters"), ", ");
    struct strings *command = pool_new(struct strings);
    if (job_is_simulated(holder->jobs.items[0]) ||
        !strings_contain_nocase(&parameters, "use_interactive_step")) {
        list_add(command, program_shell());
        return command;
    }
    const char *srun = text_format("%s/%s/srun", holder->session->home, FOLDER_BIN);
    const char *options = text_or(settings_get(settings, "InteractiveStepOptions"), INTERACTIVE_STEP_OPTIONS);
    env_set_default(environment, "SHELL", program_shell());
    *command = strings_split("/bin/sh -c", " ");
    list_add(command, text_format("%s %s", text_shell_quote(srun), options));
    return command;
}

/* This and salloc_detach() release the allocation, and give salloc's exit status. */
static int salloc_run_command(struct holder *holder, struct invocation *invocation,
                              const struct strings *command)
{
    struct strings environment = variables_for_salloc(holder->session, invocation, &holder->jobs);
    struct outcome outcome = {.exit_code = STATUS_FAILURE};
    bool revoked = false;
    if (command->count == 0)
        command = shell_command(holder, &environment);
    pid_t child = foreground_start(command, &environment, OUTLIVES_STARTER);
    if (child < 0 && errno == ENOENT) {
        complain("_fork_command: Unable to find command \"%s\"", command->items[0]);
    } else if (child < 0) {
        complain("_fork_command: Unable to exec command \"%s\": %s", command->items[0], strerror(errno));
    } else {
        int status = 0;
        revoked = await_command(holder, invocation, child, &status);
        outcome_set_status(&outcome, status);
    }
    if (!revoked)
        invocation_inform(invocation, "Relinquishing job allocation %" PRId64, holder->jobs.items[0]->id);
    if (job_is_simulated(holder->jobs.items[0])) {
        session_write(holder->session);
        list_each(job, &holder->jobs) {
            *job = store_load_job(holder->session->store, (*job)->key);
            if (job_holds_resources(*job))
                engine_finish(holder->session->engine, *job, &outcome, REQUEUE_NONE);
        }
        session_commit(holder->session);
    }
    holder_release(holder, outcome, false);

    /* The signals that a person sends to end a shell count as success. */
    int signal = outcome.signal;
    if (signal == SIGHUP || signal == SIGINT || signal == SIGQUIT || signal == SIGKILL)
        return 0;
    return signal ? STATUS_FAILURE : outcome.exit_code;
}

/* --no-shell: leaves a process behind that holds the allocation until the job is ended. */
static int salloc_detach(struct holder *holder)
{
    struct session *session = holder->session;
    if (holder->orders < 0)
        return 0;
    session_close(session);
    fflush(NULL);
    pid_t child = fork();
    if (child < 0)
        die("cannot start a process to hold the allocation: %s", strerror(errno));
    if (child > 0)
        return 0;
    setsid();
    int nothing = open("/dev/null", O_RDWR);
    for (int stream = 0; stream <= STDERR_FILENO; stream++)
        dup2(nothing, stream);
    os_close_descriptors(holder->orders);
    os_reset_signals();
    while (!holder_take_orders(holder->orders, NULL))
        poll(&(struct pollfd){holder->orders, POLLIN}, 1, -1);
    /* The runner records the end, as it does for any holder that has gone. */
    spool_await_steps(
        holder->spool, -1,
        sum_of(os_steady_time(), product_of(session->engine->site->kill_wait + 1, MILLISECONDS)));
    _exit(0);
}

static void announce(const struct invocation *invocation, const struct holder *holder, bool rings)
{
    list_each(job, &holder->jobs)
        invocation_inform(invocation, "Nodes %s are ready for job", (*job)->allocation.node_names);
    if (rings && isatty(STDOUT_FILENO))
        fputc('\a', invocation->out);
}

int salloc_carry_out(struct session *session, struct invocation *invocation)
{
    static const int caught[] = {SIGCHLD, SIGINT, SIGQUIT, SIGTERM, SIGHUP, SIGUSR1, SIGUSR2, SIGPIPE, 0};
    struct component *last = invocation->last_typed;
    const char *work_dir = last->submission.request.work_dir;
    if (chdir(work_dir) < 0) {
        invocation_fail(invocation, "chdir(%s): %s", work_dir, strerror(errno));
        return invocation->status;
    }

    struct holder holder;
    session->interrupt = os_catch_signals(caught);
    if (!holder_acquire(&holder, session, invocation))
        return invocation->status;
    invocation_inform(invocation, "Granted job allocation %" PRId64, holder.jobs.items[0]->id);
    if (!holder_run_prologs(&holder, invocation))
        return invocation->status;
    announce(invocation, &holder, last->bell);
    invocation_announce(invocation, holder.jobs.items[0]->id, -1);
    if (last->no_shell)
        return salloc_detach(&holder);
    if (last->command.count > 0 && job_is_simulated(holder.jobs.items[0]))
        return holder_simulate(&holder, invocation);
    return salloc_run_command(&holder, invocation, &last->command);
}
