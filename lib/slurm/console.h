/* What scontrol and sacctmgr share: keywords that may be cut short, and commands read from stdin. */
#ifndef SLURM_CONSOLE_H
#define SLURM_CONSOLE_H

#include "base/options.h"

/* Whether `word` is at least `shortest` letters of `keyword`, in either case. */
bool keyword_matches(const char *word, const char *keyword, size_t shortest);
/* All but the first `count`. */
struct strings words_after(const struct strings *words, size_t count);
/* What =, += or -= (`sign` is 0, '+' or '-') with the comma-separated `value` makes of `list`. */
struct strings names_edit(const struct strings *list, char sign, const char *value);
/* Prompts and reads the next line that has words. Double quotes keep blanks in one. False at the end. */
bool console_read(FILE *out, struct strings *words);
/* Prints a line on stderr and gives false. */
bool console_fail(const char *format, ...) PRINTF_LIKE(1);
/* Applies each row whose variable is set, and for a flag is not "false". */
void options_apply_environment(const struct option_row *table, void *target);

#endif
