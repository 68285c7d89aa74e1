/* One line on a terminal's stderr that says how far a long command has got. It appears only after a moment,
 * and is erased before anything else is printed. Anywhere but on a terminal nothing is written. */
#ifndef BASE_PROGRESS_H
#define BASE_PROGRESS_H

#include <stdint.h>

/* Gives the line, in ASCII. It runs in a pool of its own. */
typedef const char *progress_describer(void *context);

void progress_begin(progress_describer *describe, void *context);
/* Redraws the line if that is due. It is cheap and never blocks, so a transaction may call it. */
void progress_update(void);
/* The steady time at which that is next due, or UNLIMITED. */
int64_t progress_deadline(void);
/* Until the next update. base/output.c does this before it writes. */
void progress_erase(void);
/* Stops the updates, and erases the line. */
void progress_end(void);

#endif
