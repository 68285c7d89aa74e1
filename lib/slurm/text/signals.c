/* Signals by the names that Slurm's commands know. */
#include <limits.h>
#include <signal.h>

#include "base/text.h"
#include "slurm/text/names.h"

static const struct {
    const char *name;
    int number;
} signals[] = {
    {"HUP", SIGHUP},   {"INT", SIGINT},   {"QUIT", SIGQUIT}, {"ABRT", SIGABRT}, {"KILL", SIGKILL},
    {"ALRM", SIGALRM}, {"TERM", SIGTERM}, {"CHLD", SIGCHLD}, {"USR1", SIGUSR1}, {"USR2", SIGUSR2},
    {"PIPE", SIGPIPE}, {"URG", SIGURG},   {"CONT", SIGCONT}, {"STOP", SIGSTOP}, {"TSTP", SIGTSTP},
    {"TTIN", SIGTTIN}, {"TTOU", SIGTTOU}, {"XCPU", SIGXCPU},
};

int slurm_signal_number(const char *text)
{
    const char *word = text_trim(text);
    int64_t number;
    if (text_to_number(word, &number))
        return number >= INT_MIN && number <= INT_MAX ? (int)number : 0;
    const char *name = text_or(text_after_nocase(word, "SIG"), word);
    for (size_t i = 0; i < COUNT_OF(signals); i++)
        if (text_equal_nocase(name, signals[i].name))
            return signals[i].number;
    return 0;
}

const char *slurm_signal_name(int number)
{
    for (size_t i = 0; i < COUNT_OF(signals); i++)
        if (signals[i].number == number)
            return signals[i].name;
    return text_format("%d", number);
}
