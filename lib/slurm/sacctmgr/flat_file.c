#include "slurm/sacctmgr/flat_file.h"

#include <string.h>

#include "site/keys.h"
#include "slurm/sacctmgr/tree.h"

/* ---- Lines ---- */

/* At each colon outside quotes. Inside them, the other kind of quote becomes a backtick. */
static struct strings split_options(const char *text, bool *has_open_quote)
{
    struct strings pieces = {0};
    struct buf piece = {0};
    char quote = 0;

    for (; *text; text++) {
        bool is_quote = *text == '\'' || *text == '"';
        if (is_quote && (!quote || quote == *text)) {
            quote = (char)(quote ? 0 : *text);
        } else if (*text == ':' && !quote) {
            list_add(&pieces, buf_text(&piece));
            piece = (struct buf){0};
        } else {
            buf_add_char(&piece, (char)(is_quote ? '`' : *text));
        }
    }
    list_add(&pieces, buf_text(&piece));
    *has_open_quote = quote;
    return pieces;
}

bool flat_line_parse(const char *text, struct flat_line *line)
{
    static const char *const titles[] = {[FLAT_CLUSTER] = "Cluster",
                                         [FLAT_PARENT] = "Parent",
                                         [FLAT_ACCOUNT] = "Account",
                                         [FLAT_USER] = "User"};
    const char *dash = strchr(text, '-');

    if (!dash)
        return false;
    *line = (struct flat_line){
        .text = text,
        .title_text = text_slice(text, (size_t)(dash - text) - (dash > text && dash[-1] == ' '))};
    while (line->title < FLAT_OTHER && !text_equal_nocase(line->title_text, titles[line->title]))
        line->title++;
    if (dash[1] != ' ')
        return true;
    struct strings pieces = split_options(text_trim(dash + 2), &line->has_open_quote);
    line->name = pieces.items[0];
    for (size_t index = 1; index < pieces.count; index++)
        if (*pieces.items[index])
            list_add(&line->options, pieces.items[index]);
    return true;
}

/* Appends one line of the file. True if the next continues it. */
static bool take_text(struct buf *joined, const char *text)
{
    for (; *text && *text != '#'; text++) {
        if (*text == '\\' && !text[1])
            return true;
        text += *text == '\\';
        buf_add_char(joined, *text);
    }
    return false;
}

struct flat_lines flat_file_parse(const char *text)
{
    struct strings texts = strings_fields(text, '\n');
    struct flat_lines lines = {0};
    struct buf joined = {0};

    for (size_t index = 0; index < texts.count; index++) {
        struct flat_line line;
        if (take_text(&joined, texts.items[index]) && index + 1 < texts.count)
            continue;
        if (flat_line_parse(buf_text(&joined), &line)) {
            line.number = (int)index + 1;
            list_add(&lines, line);
        }
        joined = (struct buf){0};
    }
    return lines;
}

/* ---- Values ---- */

enum { BOTH = FLAT_DUMPED | FLAT_RELOADED };

const struct flat_key flat_keys[] = {
    {"Comment", FLAT_TEXT, FLAT_DUMPED_FOR_USERS | FLAT_RELOADED},
    {"DefaultQOS", FLAT_TEXT, FLAT_DUMPED},
    {"Fairshare", FLAT_SHARES, BOTH, .told = "fairshare"},
    {"GrpTRESMins", FLAT_TRES, BOTH},
    {"GrpTRESRunMins", FLAT_TRES, BOTH},
    {"GrpTRES", FLAT_TRES, BOTH},
    {"GrpJobs", FLAT_COUNT, BOTH},
    {"GrpJobsAccrue", FLAT_COUNT, BOTH},
    {"GrpSubmitJobs", FLAT_COUNT, BOTH},
    {"GrpWall", FLAT_MINUTES, BOTH, .told = "GrpWallDuration"},
    {"MaxTRESMinsPerJob", FLAT_TRES, BOTH},
    {"MaxTRESRunMins", FLAT_TRES, BOTH},
    {"MaxTRESPerJob", FLAT_TRES, BOTH},
    {"MaxTRESPerNode", FLAT_TRES, BOTH},
    {"MaxJobs", FLAT_COUNT, BOTH},
    {"MaxJobsAccrue", FLAT_COUNT, BOTH},
    {"MaxSubmitJobs", FLAT_COUNT, BOTH},
    {"MaxWall", FLAT_MINUTES, BOTH, "MaxWallDurationPerJob", "MaxWallDurationPerJob"},
    {"Parent", FLAT_TEXT, FLAT_RELOADED},
    {"Priority", FLAT_COUNT, BOTH},
    {"QOS", FLAT_QOS_LIST, BOTH},
    {0},
};

const char *flat_value(const struct flat_key *row, const struct association *association)
{
    const struct key_row *key = key_find(association_line.keys, row->key);
    const char *value = key->type == &key_limit
                            ? limits_text(&association->limits, key->scope, key->measure, NULL)
                            : key_get(key, association);
    int64_t seconds = 0;

    if (text_empty(value))
        return NULL;
    if (row->type == FLAT_MINUTES && key_read_minutes(value, &seconds))
        return text_of_number(seconds / MINUTE);
    if (row->type != FLAT_QOS_LIST)
        return value;
    struct strings names = strings_split(value, ",");
    strings_sort(&names);
    return strings_join(&names, ",");
}
