/* One executable serves every command, and picks it by the name that it was started under. */
#include <errno.h>
#include <malloc.h>
#include <signal.h>

#include "base/fail.h"
#include "base/files.h"
#include "base/os.h"
#include "base/output.h"
#include "cluster/call.h"

enum { KEPT_MEMORY = 2 << 20, USUAL_MEMORY = 200 << 10 };

static void print_overview(FILE *out)
{
    fputs("Usage: mocksched COMMAND [ARGUMENT...]\n"
          "A Slurm or Grid Engine cluster on one machine, for tests, teaching and dry runs.\n\n",
          out);
    for (const struct command *const *command = mocksched_commands; *command; command++)
        if (!(*command)->hidden)
            fprintf(out, "  %-10s %s\n", (*command)->name, (*command)->summary);
    for (const struct dialect *const *dialect = dialects; *dialect; dialect++) {
        fprintf(out, "\n%s:", (*dialect)->title);
        for (const struct command *const *command = scheduler_commands; *command; command++)
            if ((*command)->dialect == *dialect)
                fprintf(out, " %s", (*command)->name);
    }
    fputs("\n\n`mocksched COMMAND --help` describes one command.\n", out);
}

static bool asks_for_help(const char *word)
{
    return text_equal(word, "--help") || text_equal(word, "-h");
}

/* `words` start with the subcommand. */
static int run_own_command(char *const *words)
{
    if (!words[0]) {
        print_overview(stderr);
        return EXIT_USAGE;
    }
    if (text_equal(words[0], "--version")) {
        puts("mocksched " MOCKSCHED_VERSION);
        return 0;
    }
    bool is_help = asks_for_help(words[0]) || text_equal(words[0], "help");
    if (is_help && !words[1]) {
        print_overview(stdout);
        return 0;
    }
    const struct command *command = command_named(mocksched_commands, words[is_help]);
    if (!command)
        die_usage("there is no command '%s'; `mocksched --help` lists them", words[is_help]);
    if (is_help || asks_for_help(words[1])) {
        command_print_help(stdout, command);
        return 0;
    }
    struct strings arguments = strings_from(words + 1);
    return command->run(&arguments);
}

static int run(const char *name, char *const *words)
{
    const struct command *command = command_named(scheduler_commands, name);
    if (!command)
        command = command_named(site_commands, name);
    if (!command)
        return run_own_command(words);
    program_set_name(command->name);
    struct strings arguments = strings_from(words);
    call_begin(command, &arguments);
    return call_end(command->run(&arguments));
}

int main(int argc, char **argv)
{
    /* A write past `ulimit -f` then fails as on a full disk, with a message. */
    signal(SIGXFSZ, SIG_IGN);
    /* A loop frees a pool in each turn, and glibc would hand it back to the kernel every time. */
    mallopt(M_TRIM_THRESHOLD, KEPT_MEMORY);
    mallopt(M_MMAP_THRESHOLD, KEPT_MEMORY);
    os_prepare_heap(USUAL_MEMORY);
    output_install();
    int status = argc ? run(path_base(argv[0]), argv + 1) : EXIT_USAGE;
    session_end_any();
    /* Whoever closed the output does not want it. */
    if (!output_finish() && errno != EBADF)
        die_errno("cannot write the output");
    return status;
}
