#include "cluster/mailbox.h"

#include <errno.h>
#include <string.h>
#include <time.h>

#include "base/fail.h"
#include "base/files.h"
#include "cluster/folder.h"

static const char *dated(const char *format, int64_t now)
{
    char text[64];
    time_t time = (time_t)now;
    struct tm local;
    return text_slice(text, strftime(text, sizeof text, format, localtime_r(&time, &local)));
}

/* A line end in a job's name must not start another header. */
static void add_header(struct buf *letters, const char *name, const char *value)
{
    struct strings lines = strings_split(value, "\r\n");
    buf_format(letters, "%s: %s\n", name, strings_join(&lines, " "));
}

void mailbox_format(struct buf *letters, const struct mail *mail, const char *sender, int64_t now)
{
    buf_format(letters, "From %s %s\n", sender, dated("%a %b %e %H:%M:%S %Y", now));
    add_header(letters, "Date", dated("%a, %d %b %Y %H:%M:%S %z", now));
    add_header(letters, "From", sender);
    add_header(letters, "To", mail->to);
    add_header(letters, "Subject", mail->subject);
    buf_add_char(letters, '\n');
    for (const char *line = text_or(mail->body, ""); *line;) {
        size_t length = strcspn(line, "\n");
        buf_format(letters, "%s%.*s\n", text_after(line, "From ") ? ">" : "", (int)length, line);
        line += length + (line[length] == '\n');
    }
    buf_add_char(letters, '\n');
}

void mailbox_deliver(const char *home, const struct buf *letters)
{
    const char *path = path_join(home, FOLDER_MAILBOX);
    if (!file_append(path, buf_text(letters), 0600))
        complain("cannot write mail to %s: %s", path, strerror(errno));
}
