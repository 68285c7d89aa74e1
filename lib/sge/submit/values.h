/* The grammars of the more involved option values. None prints. */
#ifndef SGE_SUBMIT_VALUES_H
#define SGE_SUBMIT_VALUES_H

#include "sge/submit/draft.h"

enum range_use { RANGE_OF_TASKS, RANGE_OF_SLOTS };

/* Several ranges come back sorted and joined. False with an empty `error` if the text names no range. */
bool sge_parse_ranges(const char *text, enum range_use use, struct ranges *ranges, struct sge_error *error);
/* [[CC]YY]MMDDhhmm[.SS] in local time. Gives NULL, or what is wrong. */
const char *sge_parse_date(const char *text, int64_t now, int64_t *time);
/* "[set|env|pe] STRATEGY". Gives NULL, or what is wrong; `flaw` gets what only the cluster refuses. */
const char *sge_parse_binding(const char *text, const char **binding, const char **flaw);
/* NAME[=VALUE],... where quotes protect commas and stay in the value: to the end of the text, unless
 * `closes_quotes`. Without "=" a value is NULL. */
bool sge_parse_assignments(const char *text, bool closes_quotes, struct settings *assignments);
/* [[HOST]:]PATH,... */
struct sge_paths sge_parse_paths(const char *text);
/* USER[@HOST],... */
struct sge_addresses sge_parse_addresses(const char *text);
/* A whole text of digits, with units or a fraction, cut to 32 bits. */
bool sge_parse_unsigned(const char *text, int64_t *number);

#endif
