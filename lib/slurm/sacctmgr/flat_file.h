/* The file that sacctmgr dumps and loads. A line is "Title - 'name':Key=Value:Key='Value'". */
#ifndef SLURM_SACCTMGR_FLAT_FILE_H
#define SLURM_SACCTMGR_FLAT_FILE_H

#include "site/site.h"

enum flat_title { FLAT_CLUSTER, FLAT_PARENT, FLAT_ACCOUNT, FLAT_USER, FLAT_OTHER };

struct flat_line {
    int number;
    const char *text; /* without its comment */
    enum flat_title title;
    const char *title_text;
    const char *name;       /* NULL unless a blank follows the dash */
    struct strings options; /* Key=Value, without quotes */
    bool has_open_quote;
};
struct flat_lines {
    LIST_OF(struct flat_line);
};

/* False for a line without a dash, which says nothing. */
bool flat_line_parse(const char *text, struct flat_line *line);
/* Drops comments, and joins the lines that end in a backslash. */
struct flat_lines flat_file_parse(const char *text);

/* An association's values, in the order of a dump. The table ends with a zeroed row. */
enum flat_type { FLAT_COUNT, FLAT_SHARES, FLAT_MINUTES, FLAT_TRES, FLAT_TEXT, FLAT_QOS_LIST };
enum flat_use { FLAT_DUMPED = 1 << 0, FLAT_DUMPED_FOR_USERS = 1 << 1, FLAT_RELOADED = 1 << 2 };
struct flat_key {
    const char *key; /* in a site file */
    enum flat_type type;
    unsigned uses;             /* load gives a new association every value, and an old one only some */
    const char *dumped, *told; /* its name in a dump and in load's report, unless that is the key */
};
extern const struct flat_key flat_keys[];

/* As a dump has it, without quotes. NULL if the association has none of its own. */
const char *flat_value(const struct flat_key *row, const struct association *association);

#endif
