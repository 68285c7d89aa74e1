/* The end of a job's output or error file, whatever the job made of that file. */
#ifndef REPORT_JOB_FILE_H
#define REPORT_JOB_FILE_H

#include "base/text.h"

struct job_file {
    const char *path; /* NULL if it is not shown */
    bool is_readable;
    struct strings last_lines;
};

/* Without its blank lines. Only a regular file is read, and only a little of it. */
struct job_file job_file_read(const char *path, size_t most_lines);
/* A sentence that starts with `subject`, and then the lines. */
void job_file_print(const struct job_file *file, const char *subject);

#endif
