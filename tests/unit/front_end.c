/* A front end other than bin/ calls the Slurm dialect with streams of its own, and outlives every refusal. */
#include <stdlib.h>

#include "base/files.h"
#include "slurm/dialect.h"
#include "slurm/sacct/sacct.h"
#include "slurm/scancel/cancel.h"
#include "slurm/squeue/squeue.h"
#include "slurm/submit/batch.h"
#include "unit.h"

static const struct command front_end = {.name = "front", .dialect = &dialect_slurm};

struct capture {
    FILE *stream;
    char *text;
    size_t length;
};

static FILE *capture_open(struct capture *capture)
{
    return capture->stream = open_memstream(&capture->text, &capture->length);
}

static void expect(struct capture *capture, const char *expected)
{
    diagnostics_use(NULL);
    fclose(capture->stream);
    CHECK_TEXT(capture->text, expected);
    free(capture->text);
}

/* The job's id, or 0 with the reasons in the batch. */
static int64_t submit(struct session *session, const char *options, struct batch *batch)
{
    struct strings words = strings_split(options, " ");
    int64_t id = 0;
    CHECK(batch_read_command_line(batch, &words) && batch_load_script(batch) && batch_read_options(batch),
          "%s", options);
    session_stamp_request(&batch_last(batch)->request, front_end.name, &words);
    return batch_submit(batch, session, &id) ? id : 0;
}

static void check_listings(struct session *session)
{
    struct capture capture;
    session_read(session);
    CHECK(squeue_print(capture_open(&capture), session, &(struct squeue_options){.letters = "%i %j %T"}) == 0,
          "squeue failed");
    expect(&capture, "JOBID NAME STATE\n1 held PENDING\n");

    struct sacct_options sacct = {0};
    list_add(&sacct.table.formats, "ReqGRES");
    diagnostics_use(capture_open(&capture));
    bool is_listed = sacct_print(capture.stream, session, &sacct);
    expect(&capture, "front: fatal: ReqGRES has been removed, please use ReqTRES\n");
    CHECK(!is_listed, "sacct took a retired field");

    diagnostics_use(capture_open(&capture));
    int status = squeue_print(capture.stream, session, &(struct squeue_options){.letters = "%999999i"});
    expect(&capture, "front: error: a field can be at most 100000 characters wide\n");
    CHECK(status == 1, "squeue gave %d", status);
}

static void check_cancelling(struct session *session)
{
    struct cancellation order = {{.session = session}, strings_split("1 7", " ")};
    CHECK(cancellation_run(&order) == 0 && order.results.count == 2, "%zu results", order.results.count);
    CHECK(!order.results.items[0].error, "%s", order.results.items[0].error);
    CHECK_TEXT(order.results.items[1].error, "Invalid job id specified");
}

int main(void)
{
    char *home = mkdtemp(text_format("%s/mocksched-front.XXXXXX", text_or(getenv("TMPDIR"), "/tmp")));
    CHECK(home, "no scratch folder");
    clearenv();
    setenv("HOME", home, 1);
    setenv("MOCKSCHED_SIMULATE", "1h", 1);
    program_set_name(front_end.name);
    struct session *session = session_open(&front_end);
    struct batch batch;

    CHECK(submit(session, "-p nowhere --wrap true", &batch) == 0, "an unknown partition was taken");
    CHECK_TEXT(batch_last(&batch)->notices.items[0].text, "invalid partition specified: nowhere");
    CHECK(submit(session, "--hold -J held --wrap true", &batch) == 1, "a sound job was refused");
    check_listings(session);
    check_cancelling(session);
    session_close(session);
    folder_remove(home);
    return 0;
}
