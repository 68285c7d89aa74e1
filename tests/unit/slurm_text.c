/* Slurm's times, task lists, ids and sizes: known values, round trips, and random input. */
#include <string.h>
#include <time.h>

#include "base/random.h"
#include "slurm/squeue/fields.h"
#include "slurm/text/ids.h"
#include "slurm/text/names.h"
#include "slurm/text/times.h"
#include "unit.h"

enum { ROUNDS = 2000 };

/* 2030-06-15T12:30:00 */
static const int64_t now = 1907757000;

static const char *parsed(const char *text, enum time_lean lean)
{
    const char *complaint = NULL;
    int64_t time = 0;

    return slurm_time_parse(text, now, lean, &time, &complaint) ? slurm_time_standard(time) : complaint;
}

static void test_known_times(void)
{
    CHECK_TEXT(parsed("now+90", LEAN_FUTURE), "2030-06-15T12:31:30");
    CHECK_TEXT(parsed("now-2 weeks", LEAN_PAST), "2030-06-01T12:30:00");
    CHECK_TEXT(parsed("noon", LEAN_FUTURE), "2030-06-16T12:00:00");
    CHECK_TEXT(parsed("noon", LEAN_PAST), "2030-06-15T12:00:00");
    CHECK_TEXT(parsed("4:00 PM", LEAN_FUTURE), "2030-06-15T16:00:00");
    CHECK_TEXT(parsed("12:00AM", LEAN_PAST), "2030-06-15T00:00:00");
    CHECK_TEXT(parsed("tomorrowT10:00", LEAN_FUTURE), "2030-06-16T10:00:00");
    CHECK_TEXT(parsed("01/02", LEAN_FUTURE), "2031-01-02T00:00:00");
    CHECK_TEXT(parsed("010231-10:00", LEAN_PAST), "2031-01-02T10:00:00");
    CHECK_TEXT(parsed("2030-02-31", LEAN_PAST), "2030-03-03T00:00:00");
    CHECK_TEXT(parsed("", LEAN_PAST), NULL);
}

static void test_faulty_times(void)
{
    static const struct amount faults[] = {
        {"now+1m", 4},     {"now+", 3},
        {"nowx", 3},       {"now+1hourx", 9},
        {"13:00pm", 5},    {"25:00", 0},
        {"1:2", 3},        {"1:60", 2},
        {"2030-1-2", 0},   {"2030-01-02T03", 13},
        {"2030-13-01", 5}, {"2030-01-32", 8},
        {"10", 2},         {"100", 1},
        {"4pm", 1},        {"uts17", 0},
        {"01/02/2030", 8}, {"2030-01-02T03:04:05Z", 19},
    };

    for (size_t i = 0; i < COUNT_OF(faults); i++)
        CHECK_TEXT(parsed(faults[i].name, LEAN_PAST), text_format("Invalid time specification (pos=%d): %s",
                                                                  (int)faults[i].count, faults[i].name));
}

static void test_sizes(void)
{
    CHECK_TEXT(slurm_memory_text(1000, NULL), "1000M");
    CHECK_TEXT(slurm_memory_text(1536, NULL), "1.50G");
    CHECK_TEXT(slurm_memory_text(1 << 20, NULL), "1T");
    CHECK_TEXT(slurm_memory_text(1000, &(struct size_style){.unit = UNIT_GIGA}), "0.98G");
    CHECK_TEXT(slurm_memory_text(2048, &(struct size_style){.unconverted = true}), "2048M");
}

static void test_round_trips(uint64_t *seed)
{
    int64_t time = random_between(seed, 1, 4 * now);
    struct numbers tasks = {0};
    struct job_ref ref;

    CHECK_TEXT(parsed(slurm_time_standard(time), LEAN_PAST), slurm_time_standard(time));
    int64_t step = random_between(seed, 1, 3), leaps = random_between(seed, 0, 1);
    for (int64_t left = random_between(seed, 1, 30), task = 0; left > 0; left--)
        list_add(&tasks, task += step + leaps * random_between(seed, 0, 2));
    struct ranges given = ranges_from(&tasks);
    const char *label = text_format("7_[%s]", slurm_ranges_text(&given));
    CHECK(job_ref_parse(label, &ref), "%s", label);
    struct ranges common = ranges_common(&ref.tasks, &given);
    CHECK(ranges_size(&common) == ranges_size(&given) && ranges_size(&ref.tasks) == ranges_size(&given), "%s",
          label);
}

/* Under the sanitizers this also shows that no parser leaves its text. */
static void test_random_text(uint64_t *seed)
{
    static const char *const pieces[] = {"0",     "1",     "12", "2030", "99999999999999999999",
                                         "-",     ":",     "/",  ".",    "_",
                                         "[",     "]",     ",",  "+",    "%",
                                         "*",     " ",     "T",  "now",  "pm",
                                         "hours", "batch", "i",  "name", "uts"};
    struct buf buffer = {0};
    struct job_ref ref;

    for (int64_t left = random_between(seed, 1, 7); left > 0; left--)
        buf_add(&buffer, pieces[random_between(seed, 0, COUNT_OF(pieces) - 1)]);
    const char *text = buf_text(&buffer), *result = parsed(text, LEAN_FUTURE);
    CHECK(!result || !text_after(result, "Invalid") || text_ends_with(result, text), "%s", text);
    CHECK(!job_ref_parse(text, &ref) || (ref.id > 0 && ref.id == strtoll(text, NULL, 10)), "%s", text);
    /* Such a width ends the program: see limits.bats. */
    if (text_matches(text, "*[0-9][0-9][0-9][0-9][0-9][0-9]*"))
        return;
    CHECK(layout_from_letters(squeue_job_fields, text, UNKNOWN_LETTERS_SHOWN).count <= strlen(text), "%s",
          text);
    CHECK(layout_from_names(squeue_job_fields, text).count == strings_split(text, ",").count, "%s", text);
}

int main(void)
{
    uint64_t seed = test_seed();

    setenv("TZ", "UTC", 1);
    tzset();
    test_known_times();
    test_faulty_times();
    test_sizes();
    for (int round = 0; round < ROUNDS; round++) {
        test_round_trips(&seed);
        test_random_text(&seed);
    }
    return 0;
}
