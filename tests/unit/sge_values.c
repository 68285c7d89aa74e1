/* Properties of qsub's range, date and directive parsers. */
#include <time.h>

#include "base/random.h"
#include "sge/submit/options.h"
#include "unit.h"

enum { ROUNDS = 2000, LARGEST = 40 };

static void check_joined_ranges_keep_their_members(uint64_t *state)
{
    bool listed[LARGEST + 1] = {0};
    struct buf text = {0};
    for (int64_t pieces = random_between(state, 1, 6); pieces > 0; pieces--) {
        int64_t first = random_between(state, 1, LARGEST - 3), last = first + random_between(state, 0, 3);
        buf_separate(&text, ",");
        buf_format(&text, "%lld-%lld", (long long)first, (long long)last);
        while (first <= last)
            listed[first++] = true;
    }
    struct ranges ranges;
    CHECK(sge_parse_ranges(buf_text(&text), RANGE_OF_SLOTS, &ranges, &(struct sge_error){0}), "%s",
          buf_text(&text));
    for (int number = 1; number <= LARGEST; number++)
        CHECK(ranges_contain(&ranges, number) == listed[number], "%d in %s", number, buf_text(&text));
}

static void check_dates_read_back(uint64_t *state)
{
    time_t moment = random_between(state, 0, UINT32_MAX);
    char text[sizeof "CCYYMMDDhhmm.SS"];
    int64_t parsed;
    strftime(text, sizeof text, "%Y%m%d%H%M.%S", gmtime(&moment));
    CHECK(!sge_parse_date(text, 0, &parsed) && parsed == moment, "%s", text);
}

static void check_a_refused_line_is_named(uint64_t *state)
{
    static const char *const pieces[] = {" -l ", " -t ",   " -pe ", " -v ", " -binding ", " -a ", " -o ",
                                         " -M ", "linear", "1",     "-",    ":",          ",",    "=",
                                         "'",    "@",      ".",     "x",    " ",          "#"};
    struct buf script = {0};
    buf_add(&script, "#!/bin/sh\n#$ -cwd\n#$");
    for (int64_t count = random_between(state, 1, 10); count > 0; count--)
        buf_add(&script, pieces[random_between(state, 0, COUNT_OF(pieces) - 1)]);
    struct sge_scan scan = {.table = sge_qsub_options};
    if (!sge_scan_lines(&scan, buf_text(&script), "#$"))
        CHECK(scan.error.text && scan.error.status != SGE_OK && scan.error.line == 3, "%s",
              buf_text(&script));
    CHECK_TEXT(scan.options.items[0].row->name, "cwd");
}

int main(void)
{
    uint64_t state = test_seed();
    setenv("TZ", "UTC", 1);
    for (int round = 0; round < ROUNDS; round++) {
        check_joined_ranges_keep_their_members(&state);
        check_dates_read_back(&state);
        check_a_refused_line_is_named(&state);
    }
    return 0;
}
