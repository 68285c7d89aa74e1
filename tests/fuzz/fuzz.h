/* What the fuzzer and the replay of its inputs share. A finding is a crash, a sanitizer's report, a hang or
 * a call of bug(). */
#ifndef TESTS_FUZZ_H
#define TESTS_FUZZ_H

#include "base/text.h"

struct target {
    const char *name; /* also the folder of its inputs */
    void (*run)(const struct target *target, const struct buf *input);
    const char *dialect;                 /* of the cluster that it needs, or NULL */
    const char *commands;                /* those whose options it reads, separated by spaces */
    void (*try_value)(const char *text); /* for a target that takes one value a line */
};

/* Ends with a zeroed row. */
extern const struct target targets[];

/* The target of that name, with its cluster made. */
const struct target *target_prepare(const char *name);
void target_try(const struct target *target, const void *bytes, size_t length);

/* ---- The sandbox: real commands inside this process, on a frozen simulation in a scratch folder ---- */

struct site;

/* Makes the folder under TMPDIR and enters it. It is removed at exit. */
void sandbox_open(void);
/* Replaces the cluster with an empty one. */
void sandbox_install(const struct site *site);
/* Notes the cluster as it is now, and goes back to that. */
void sandbox_keep_cluster(void);
void sandbox_restore_cluster(void);
void sandbox_write(const char *name, const struct buf *content);
/* Runs "[NAME=VALUE]... COMMAND [WORD]...", split at spaces. A tab stands for a space inside a word. It does
 * nothing unless COMMAND is one of `allowed` (NULL for any). Returns the exit status. */
int sandbox_call(const char *line, const char *allowed);

#endif
