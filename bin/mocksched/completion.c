#include "report/completion/completion.h"
#include "base/fail.h"
#include "cluster/command.h"

static void print_script(void)
{
    fputs((const char *)completion_script, stdout);
    fputs("_mocksched_register mocksched", stdout);
    for (const struct command *const *command = scheduler_commands; *command; command++)
        printf(" %s", (*command)->name);
    putchar('\n');
}

/* For the script: what the shell is to add, then a word on each line. */
static void print_completion(const struct strings *line)
{
    static const char *const kinds[] = {
        [COMPLETE_WORDS] = "words", [COMPLETE_FILES] = "files", [COMPLETE_PROGRAMS] = "programs"};
    struct completion completion = completion_of(line);
    puts(kinds[completion.kind]);
    list_each(word, &completion.words)
        puts(*word);
}

static int completion_run(const struct strings *words)
{
    if (words->count > 2 && text_equal(words->items[0], "--"))
        print_completion(&(struct strings){words->items + 1, words->count - 1});
    else if (words->count == 0 || (words->count == 1 && text_equal(words->items[0], "bash")))
        print_script();
    else
        die_usage("there is completion only for bash: use `source <(mocksched completion)`");
    return 0;
}

const struct command cmd_mocksched_completion = {
    .name = "completion",
    .synopsis = "[bash]",
    .summary = "print the lines that give bash Tab completion",
    .notes = "Use it as `source <(mocksched completion)`, best in ~/.bashrc. It completes mocksched's own "
             "commands and "
             "the scheduler's. Where sbatch or qsub is a real scheduler's, it keeps its own completion.",
    .run = completion_run,
};
