/* The part of `check` that reads a script's commands. */
#ifndef REPORT_CHECK_BODY_H
#define REPORT_CHECK_BODY_H

#include "report/check/check.h"

/* What the scheduler does with the script. */
struct script_start {
    const char *shell; /* that it is handed to; NULL if it is executed, so that its #! line counts */
    bool is_assumed;   /* another cluster might do otherwise, so a fault is only a warning */
};

/* ---- body.c ---- */

/* The name of the program that its #! line leads to, past env; or NULL. */
const char *check_interpreter(const struct script_check *check);
/* Reports its faults of syntax, and gives its commands before them: none unless a shell runs it. */
struct shell_script check_body(struct script_check *check, struct script_start start);

/* ---- modules.c ---- */

/* Those that are loaded when the script ends, in order, with blanks between them. */
const char *check_loaded_modules(const struct script_check *check);
void check_modules(struct script_check *check, const struct shell_script *script);

#endif
