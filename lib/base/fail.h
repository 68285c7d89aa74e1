/* Failures that are mocksched's own. A scheduler's refusal is data, and its dialect words it. */
#ifndef BASE_FAIL_H
#define BASE_FAIL_H

#include "base/text.h"

/* The name that this process was started under, such as "sbatch". */
const char *program_name(void);
void program_set_name(const char *name);

/* The command that removes the cluster in use, for messages about damage. */
const char *damage_remedy(void);
void damage_set_remedy(const char *command);

/* Where complaints and remarks go: to stderr, unless a front end hands over another stream. */
FILE *diagnostics(void);
/* NULL goes back to stderr. */
void diagnostics_use(FILE *stream);

/* Prints "NAME: error: ..." among the diagnostics. Gives false, for the caller to pass on. */
bool complain(const char *format, ...) PRINTF_LIKE(1);
/* The same, then exits with status 1. An open transaction is lost with the process. */
_Noreturn void die(const char *format, ...) PRINTF_LIKE(1);
/* As die(), with ": " and the cause in errno at the end. */
_Noreturn void die_errno(const char *format, ...) PRINTF_LIKE(1);
/* The exit status of mocksched's own commands for a mistake in their arguments. */
enum { EXIT_USAGE = 2 };
/* As die(), with that status. */
_Noreturn void die_usage(const char *format, ...) PRINTF_LIKE(1);
/* A broken invariant: aborts. */
_Noreturn void bug(const char *format, ...) PRINTF_LIKE(1);

#endif
