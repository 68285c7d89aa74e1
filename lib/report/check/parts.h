/* What `mocksched check` offers to its parts, and to the dialects. */
#ifndef REPORT_CHECK_PARTS_H
#define REPORT_CHECK_PARTS_H

#include "report/check/check.h"

void check_say(struct script_check *check, int line, enum severity severity, const char *code,
               const char *format, ...) PRINTF_LIKE(5);
/* The verdict only ever gets worse. */
void check_judge(struct script_check *check, enum verdict verdict);
/* The line of a directive, else 1. */
int check_line_of(struct origin origin);
/* Edits needed to turn one short word into the other. */
size_t check_distance(const char *one, const char *other);

/* ---- lint.c: what the text shows ---- */

void check_lint(struct script_check *check);
/* The text without a byte-order mark and DOS line ends. */
const char *check_clean_text(const struct script_check *check);

/* ---- request.c: what the resolved request shows ---- */

/* Adds the job to the result, and warns of low default limits, idle parts of nodes and what the site advises.
 */
void check_add_job(struct script_check *check, const struct request *submitted, struct checked_job job);
/* The nearest folder of an output file if it does not exist, else NULL. Folders from the first that holds
 * `placeholder` (0 for none) on are not looked at. */
const char *check_missing_folder(const char *path, char placeholder);
/* "32 GPUs" or "20:00:00": an amount in the unit of that limit. */
const char *check_amount_text(const struct limit *limit, int64_t amount);

#endif
