/* libFuzzer's entry points, for the target that FUZZ_TARGET names. A command takes milliseconds, too long to
 * stumble on its options byte by byte, so many mutations work on whole words from the product's tables. */
#include <stdlib.h>
#include <string.h>

#include "base/random.h"
#include "cluster/command.h"
#include "fuzz.h"
#include "site/account_rows.h"
#include "site/items.h"

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t length);
size_t LLVMFuzzerCustomMutator(uint8_t *bytes, size_t length, size_t room, unsigned seed);
size_t LLVMFuzzerMutate(uint8_t *bytes, size_t length, size_t room);

static const char *const numbers[] = {
    "0",
    "1",
    "2",
    "3",
    "-1",
    "64",
    "65535",
    "65536",
    "2147483647",
    "2147483648",
    "4294967294",
    "4294967295",
    "4294967296",
    "9007199254740993",
    "9223372036854775806",
    "9223372036854775807",
    "-9223372036854775808",
    "99999999999999999999",
    "1e308",
    "nan",
    "inf",
    "0.5",
};
static const char *const values[] = {
    "",   "y",       "all",   "none",  "UNLIMITED", "1-3",    "1,2",    "1:2",
    "2G", "1-0:0:1", "now+1", "gpu:1", "cpu=1",     "node01", "alice",  "physics",
    "*",  "%",       "%9j",   ",",     "\"",        "hosts",  "job.sh", "\xC3\xA9",
};

static const struct target *target;
static struct strings openings; /* each is followed by a value */

static void add_options(const struct command *command)
{
    bool single_dash = text_equal(target->dialect, "sge");
    for (const struct option_row *row = command_options(command); row && (row->name || row->letter); row++) {
        if (!row->name)
            list_add(&openings, text_format(" -%c ", row->letter));
        else if (single_dash)
            list_add(&openings, text_format(" -%s%s", row->name, row->value ? " " : ""));
        else
            list_add(&openings, text_format(" --%s%s", row->name, row->value ? "=" : ""));
    }
}

static void prepare(void)
{
    target = target_prepare(getenv("FUZZ_TARGET"));
    struct strings names = strings_split(target->commands, " ");
    list_each(name, &names) {
        const struct command *command = command_named(scheduler_commands, *name);
        add_options(command ? command : command_named(mocksched_commands, *name));
    }
    for (size_t i = 0; text_equal(target->name, "site") && line_kind_at(i); i++)
        for (const struct key_row *key = line_kind_at(i)->keys; key->name; key++)
            list_add(&openings, text_format(" %s=", key->name));
    for (size_t i = 0; text_equal(target->name, "site") && i < ACCOUNT_TABLES; i++)
        for (const struct key_row *key = account_lines[i]->keys; key->name; key++)
            list_add(&openings, text_format(" %s=", key->name));
}

/* libFuzzer's first input is empty, and by then it has read its arguments. */
int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t length)
{
    if (!target)
        prepare();
    target_try(target, bytes, length);
    return 0;
}

static size_t below(uint64_t *state, size_t count)
{
    return (size_t)(random_next(state) % count);
}

static const char *any_number(uint64_t *state)
{
    return numbers[below(state, COUNT_OF(numbers))];
}

static const char *with_other_number(const char *text, size_t at, uint64_t *state)
{
    size_t start = at + strcspn(text + at, "0123456789"), end = start + strspn(text + start, "0123456789");
    return text_format("%.*s%s%s", (int)start, text, any_number(state), text + end);
}

static const char *with_option(const char *text, size_t at, uint64_t *state)
{
    const char *opening = openings.items[below(state, openings.count)];
    const char *value = below(state, 2) ? any_number(state) : values[below(state, COUNT_OF(values))];
    bool takes_value = text_ends_with(opening, "=") || text_ends_with(opening, " ");
    at += strcspn(text + at, below(state, 2) ? " \n" : "\n");
    return text_format("%.*s%s%s%s", (int)at, text, opening, takes_value ? value : "", text + at);
}

size_t LLVMFuzzerCustomMutator(uint8_t *bytes, size_t length, size_t room, unsigned seed)
{
    uint64_t state = seed;
    size_t kind = below(&state, 3);
    if (kind == 0 || (kind == 1 && openings.count == 0))
        return LLVMFuzzerMutate(bytes, length, room);

    struct pool *pool = pool_enter();
    const char *text = text_slice((const char *)bytes, length);
    text = (kind == 1 ? with_option : with_other_number)(text, below(&state, strlen(text) + 1), &state);
    length = strnlen(text, room);
    memcpy(bytes, text, length);
    pool_leave(pool);
    return length;
}
