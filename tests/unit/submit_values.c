/* Properties of sbatch's parsers, on seeded random input. */
#include <inttypes.h>

#include "base/pool.h"
#include "base/random.h"
#include "slurm/job/paths.h"
#include "slurm/submit/batch.h"
#include "slurm/submit/preamble.h"
#include "slurm/submit/values.h"
#include "unit.h"

enum { ROUNDS = 2000, ARRAY_SIZE = 60 };

static uint64_t state;

static const char *random_text(const char *const *pieces, size_t count, int64_t most)
{
    struct buf text = {0};
    for (int64_t n = random_between(&state, 1, most); n > 0; n--)
        buf_add(&text, pieces[random_between(&state, 0, (int64_t)count - 1)]);
    return buf_text(&text);
}

static void an_array_is_the_union_of_its_pieces(void)
{
    bool is_named[ARRAY_SIZE] = {0};
    struct buf text = {0};
    for (int64_t n = random_between(&state, 1, 5); n > 0; n--) {
        int64_t first = random_between(&state, 0, ARRAY_SIZE - 1);
        int64_t last = random_between(&state, first, ARRAY_SIZE - 1), step = random_between(&state, 1, 7);
        buf_separate(&text, ",");
        buf_format(&text, "%" PRId64 "-%" PRId64 ":%" PRId64, first, last, step);
        for (int64_t index = first; index <= last; index += step)
            is_named[index] = true;
    }
    struct ranges tasks;
    int64_t throttle;
    CHECK(slurm_parse_array(buf_text(&text), ARRAY_SIZE, &tasks, &throttle), "%s", buf_text(&text));
    for (int64_t index = 0; index < ARRAY_SIZE; index++)
        CHECK(ranges_contain(&tasks, index) == is_named[index], "%" PRId64 " in %s", index, buf_text(&text));
}

static void mail_types_read_back(void)
{
    unsigned events = (unsigned)random_between(&state, 0, 2 * MAIL_ARRAY_TASKS - 1) & ~(unsigned)MAIL_SUSPEND;
    unsigned read = ~0U;
    const char *text = slurm_mail_types_text(events);
    CHECK(slurm_parse_mail_types(text, &read) && read == events, "%s", text);
}

static void an_escaped_word_comes_through_a_directive(void)
{
    static const char *const letters[] = {"a", " ", "\t", "#", "\"", "'", "\\", "$", "\xc3\xa9"};
    const char *word = random_text(letters, COUNT_OF(letters), 8);
    struct buf script = {0};
    buf_add(&script, "#!/bin/sh\n#SBATCH ");
    for (const char *at = word; *at; at++)
        buf_format(&script, "\\%c", *at);
    buf_add(&script, " # a comment\ntrue\n#SBATCH late\n");

    struct submission submission = {0};
    struct preamble preamble;
    CHECK(preamble_read(&submission, "job.sh", buf_text(&script), "#SBATCH", &preamble), "%s", word);
    const struct directives *directives = preamble.items;
    CHECK(directives->words.count == 1 && directives->lines.items[0] == 2, "%s", word);
    CHECK_TEXT(directives->words.items[0], word);
}

static const char *random_value(void)
{
    static const char *const pieces[] = {"0",     "1",       "7",     "99999999999999999999",
                                         "-",     ":",       ",",     "=",
                                         "%",     "@",       "+",     "_",
                                         "*",     "k",       "gpu",   "cpu",
                                         "gres/", "afterok", "plane", "B",
                                         "[",     "("};
    return random_text(pieces, COUNT_OF(pieces), 5);
}

static void any_directive_is_taken_or_explained(const struct option_row *table, int64_t rows)
{
    struct batch batch;
    struct strings none = {0};
    CHECK(batch_read_command_line(&batch, &none), "no options");
    buf_add(&batch.script, "#!/bin/sh\n");
    for (int i = 0; i < 2; i++)
        buf_format(&batch.script, "#SBATCH --%s=%s\n", table[random_between(&state, 0, rows - 1)].name,
                   random_value());

    const struct site site = {.cluster_name = "here"};
    bool is_taken = batch_read_options(&batch) && submission_check_site(batch_last(&batch), &site);
    const struct submission *last = batch_last(&batch);
    CHECK(is_taken == (last->status == 0), "%s", buf_text(&batch.script));
    CHECK(is_taken || last->notices.count > 0, "%s", buf_text(&batch.script));
}

static void a_failed_parse_leaves_the_request_alone(void)
{
    const char *text = random_value();
    struct request request = {.min_nodes = 3, .max_nodes = 4};
    if (slurm_parse_node_count(text, &request))
        CHECK(request.min_nodes == 3 && request.max_nodes == 4, "%s", text);
    CHECK(request.min_nodes >= 0 && request.min_nodes <= request.max_nodes, "%s", text);
    if (!slurm_parse_dependencies(text, &request))
        CHECK(request.dependencies.count == 0, "%s", text);
    list_each(dependency, &request.dependencies)
        CHECK(dependency->id > 0, "%s", text);
}

static void a_pattern_is_per_task_if_tasks_get_different_files(void)
{
    static const char *const pieces[] = {"%", "%%", "t", "n", "j", "3", "x", "/"};
    const char *pattern = random_text(pieces, COUNT_OF(pieces), 6);
    const struct job job = {.id = 12, .task = NO_TASK, .request = {.name = "name", .user = "alice"}};
    struct path_owner one = {&job, 0, 0, 0, "a"}, other = {&job, 0, 1, 1, "b"};
    bool differ = !text_equal(slurm_expand_pattern(pattern, &one), slurm_expand_pattern(pattern, &other));
    CHECK(differ == slurm_pattern_is_per_task(pattern), "%s", pattern);
}

int main(void)
{
    const struct option_row *table = batch_option_table();
    int64_t rows = 0;
    while (table[rows].name)
        rows++;
    state = test_seed();
    for (int round = 0; round < ROUNDS; round++) {
        struct pool *pool = pool_enter();
        an_array_is_the_union_of_its_pieces();
        mail_types_read_back();
        an_escaped_word_comes_through_a_directive();
        any_directive_is_taken_or_explained(table, rows);
        a_failed_parse_leaves_the_request_alone();
        a_pattern_is_per_task_if_tasks_get_different_files();
        pool_leave(pool);
    }
    return 0;
}
