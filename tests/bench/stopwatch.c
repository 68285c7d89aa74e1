/* stopwatch ROUNDS [NAME=VALUE] PROGRAM [ARGUMENT...] [:: ...]
 * Runs each command once a round and prints its median wall time, in seconds. It is in C because an
 * interpreter's own cost of starting a process would flatter every ratio to /bin/true. */
#include <assert.h>
#include <fcntl.h>
#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

enum { MOST_COMMANDS = 64, MOST_ROUNDS = 2000, EXIT_USAGE = 2 };

static struct command {
    char **words;
    double seconds[MOST_ROUNDS];
} commands[MOST_COMMANDS];

static double now(void)
{
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return (double)time.tv_sec + (double)time.tv_nsec / 1e9;
}

static double time_once(char **words, const posix_spawn_file_actions_t *silence)
{
    pid_t child;
    int status;
    assert(*words);
    if (words[1] && strchr(*words, '='))
        putenv(*words++);

    double start = now();
    if (posix_spawnp(&child, *words, silence, NULL, words, environ) || waitpid(child, &status, 0) < 0 ||
        status) {
        fprintf(stderr, "stopwatch: %s failed\n", *words);
        exit(EXIT_FAILURE);
    }
    return now() - start;
}

static int compare_seconds(const void *left, const void *right)
{
    double difference = *(const double *)left - *(const double *)right;
    return (difference > 0) - (difference < 0);
}

/* 0 if there are too many, or one is empty. */
static size_t split_commands(char **words)
{
    size_t count = 0;
    for (int is_first = 1; *words; words++) {
        if (is_first && (count == MOST_COMMANDS || strcmp(*words, "::") == 0))
            return 0;
        if (is_first)
            commands[count++].words = words;
        is_first = strcmp(*words, "::") == 0;
        if (is_first)
            *words = NULL;
    }
    return count;
}

int main(int argc, char **argv)
{
    size_t rounds = argc > 2 ? strtoul(argv[1], NULL, 10) : 0;
    size_t count = rounds >= 1 && rounds <= MOST_ROUNDS ? split_commands(argv + 2) : 0;
    if (!count) {
        fputs("Usage: stopwatch ROUNDS [NAME=VALUE] PROGRAM [ARGUMENT...] [:: ...]\n", stderr);
        return EXIT_USAGE;
    }
    posix_spawn_file_actions_t silence;
    posix_spawn_file_actions_init(&silence);
    posix_spawn_file_actions_adddup2(&silence, open("/dev/null", O_WRONLY | O_CLOEXEC), STDOUT_FILENO);

    for (size_t round = 0; round < rounds; round++)
        for (size_t i = 0; i < count; i++)
            commands[i].seconds[round] = time_once(commands[i].words, &silence);
    for (size_t i = 0; i < count; i++) {
        qsort(commands[i].seconds, rounds, sizeof(double), compare_seconds);
        printf("%.6f\n", commands[i].seconds[rounds / 2]);
    }
    return 0;
}
