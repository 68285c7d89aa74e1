#include "cluster/mailbox.h"

#include <errno.h>
#include <string.h>
#include <time.h>

#include "base/fail.h"
#include "cluster/folder.h"
#include "site/dialects.h"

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

static void add_letter(struct buf *letters, const struct mail *mail, const char *sender, int64_t now)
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

void mailbox_compose(void *context, const struct job *job, enum job_event event)
{
    struct session *session = context;
    struct mail mail = {0};
    /* A site may write unasked about what a job really used. */
    if (!job->request.mail_events && (event != EVENT_ENDED || job_is_simulated(job)))
        return;
    if (!session->mail_pool)
        session->mail_pool = pool_create();
    struct pool *outer = pool_use(session->mail_pool);
    const struct dialect *dialect = session->dialect;
    if (job->array_id && dialect->compose_array_mail
            ? dialect->compose_array_mail(session->engine, job, event, &mail)
            : dialect->compose_mail(session->engine, job, event, &mail))
        add_letter(&session->mail, &mail, site_dialect(session->dialect->name)->administrator,
                   session->engine->now);
    pool_use(outer);
}

void mailbox_discard(struct session *session)
{
    if (session->mail_pool)
        pool_free(session->mail_pool);
    session->mail_pool = NULL;
    session->mail = (struct buf){0};
}

void mailbox_deliver(struct session *session)
{
    if (session->mail.length &&
        !file_append(path_join(session->home, FOLDER_MAILBOX), session->mail.bytes, 0600))
        complain("cannot write mail to %s/%s: %s", session->home, FOLDER_MAILBOX, strerror(errno));
    mailbox_discard(session);
}
