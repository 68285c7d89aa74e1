#include "report/job_file.h"

#include <stdio.h>
#include <string.h>

#include "base/files.h"
#include "base/markup.h"
#include "report/table.h"

enum { LONGEST_LINE = 300, BYTES_READ = 64 << 10 };

/* As a terminal would leave it: a progress bar draws itself again after each carriage return. */
static const char *shown_line(const char *line)
{
    struct strings drawings = strings_split(line, "\r");
    const char *last = drawings.count ? drawings.items[drawings.count - 1] : "";
    size_t length = strlen(last);
    return markup_utf8(length > LONGEST_LINE ? text_format("...%s", last + length - LONGEST_LINE) : last);
}

struct job_file job_file_read(const char *path, size_t most_lines)
{
    struct buf tail = file_tail(path, BYTES_READ);
    struct job_file file = {.path = path, .is_readable = tail.bytes};
    for (size_t index = 0; index < tail.length; index++)
        if (!tail.bytes[index])
            tail.bytes[index] = '?';
    struct strings lines = strings_split(buf_text(&tail), "\n");
    for (size_t index = lines.count; index-- > 0 && file.last_lines.count < most_lines;)
        if (*text_trim(shown_line(lines.items[index])))
            list_insert(&file.last_lines, 0, shown_line(lines.items[index]));
    return file;
}

void job_file_print(const struct job_file *file, const char *subject)
{
    printf("%s %s\n", subject,
           file->last_lines.count ? "ends with:"
           : file->is_readable    ? "is empty."
                                  : "is not a file that can be read.");
    list_each(line, &file->last_lines)
        printf("  %s\n", printable(text_replace(*line, "\t", "    ")));
}
