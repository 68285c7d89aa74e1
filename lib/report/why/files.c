/* The last words of a job that went wrong. */
#include "report/jobs.h"
#include "report/table.h"
#include "report/why/why.h"

enum { MOST_LINES = 10 };

void why_read_files(const struct session *session, struct explanation *why)
{
    const unsigned failures =
        1U << JOB_FAILED | 1U << JOB_TIMEOUT | 1U << JOB_OUT_OF_MEMORY | 1U << JOB_NODE_FAIL;
    const struct job *job = why->job;
    const char *output, *error;

    if (!(1U << job->state & failures) || job->request.kind != JOB_BATCH || job_is_simulated(job))
        return;
    jobs_name_files(session, job, &output, &error);
    if (!error)
        return;
    why->error = job_file_read(error, MOST_LINES);
    if (why->error.last_lines.count == 0 && !text_equal(output, error))
        why->output = job_file_read(output, MOST_LINES);
}

static void print_file(const struct explanation *why, const char *title, const struct job_file *file)
{
    if (!file->path)
        return;
    bool is_shared = file->last_lines.count && store_file_is_shared(why->engine->store, why->job, file->path);
    job_file_print(file, text_format("Its %s file, %s,%s", title, printable(file->path),
                                     is_shared ? " which another job has used too," : ""));
}

void why_print_files(const struct explanation *why)
{
    print_file(why, "error", &why->error);
    print_file(why, "output", &why->output);
}
