/* Standard output and error, held back on request. Whoever reads them may stop reading, as a pager does, and
 * a command must not wait for that while others wait for it. */
#ifndef BASE_OUTPUT_H
#define BASE_OUTPUT_H

#include <stdbool.h>

/* Replaces stdout and stderr. Without it the rest has no effect. */
void output_install(void);
/* Keeps what is printed in memory, in order, until output_release(). */
void output_hold(void);
void output_release(void);
/* Writes out everything. False, with the cause in errno, if any of standard output was lost. */
bool output_finish(void);

#endif
