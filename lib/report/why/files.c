/* The last words of a job that went wrong. */
#include <string.h>

#include "base/files.h"
#include "base/markup.h"
#include "report/jobs.h"
#include "report/table.h"
#include "report/why/why.h"

enum { MOST_LINES = 10, LONGEST_LINE = 300, BYTES_READ = 64 << 10 };

/* As a terminal would leave it: a progress bar draws itself again after each carriage return. */
static const char *shown_line(const char *line)
{
    struct strings drawings = strings_split(line, "\r");
    const char *last = drawings.count ? drawings.items[drawings.count - 1] : "";
    size_t length = strlen(last);
    return markup_utf8(length > LONGEST_LINE ? text_format("...%s", last + length - LONGEST_LINE) : last);
}

static struct job_file read_end(const char *path)
{
    struct buf tail = file_tail(path, BYTES_READ);
    struct job_file file = {.path = path, .is_readable = tail.bytes};
    for (size_t index = 0; index < tail.length; index++)
        if (!tail.bytes[index])
            tail.bytes[index] = '?';
    struct strings lines = strings_split(buf_text(&tail), "\n");
    for (size_t index = lines.count; index-- > 0 && file.last_lines.count < MOST_LINES;)
        if (*text_trim(shown_line(lines.items[index])))
            list_insert(&file.last_lines, 0, shown_line(lines.items[index]));
    return file;
}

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
    why->error = read_end(error);
    if (why->error.last_lines.count == 0 && !text_equal(output, error))
        why->output = read_end(output);
}

static void print_file(const struct explanation *why, const char *title, const struct job_file *file)
{
    if (!file->path)
        return;
    bool is_shared = file->last_lines.count && store_file_is_shared(why->engine->store, why->job, file->path);
    printf("Its %s file, %s, %s%s\n", title, printable(file->path),
           is_shared ? "which another job has used too, " : "",
           file->last_lines.count ? "ends with:"
           : file->is_readable    ? "is empty."
                                  : "is not a file that can be read.");
    list_each(line, &file->last_lines)
        printf("  %s\n", printable(text_replace(*line, "\t", "    ")));
}

void why_print_files(const struct explanation *why)
{
    print_file(why, "error", &why->error);
    print_file(why, "output", &why->output);
}
