/* A struct as JSON and back, driven by a table of its members. Members go by name, and zero ones are left
 * out. Texts come back byte for byte, even if they are not UTF-8, and reals exactly. */
#ifndef BASE_RECORD_H
#define BASE_RECORD_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum member_kind {
    MEMBER_NUMBER, /* bool, enum, int or int64_t */
    MEMBER_REAL,   /* double */
    MEMBER_TEXT,   /* const char *, where NULL and "" differ */
    MEMBER_RECORD, /* a nested struct */
};

/* A table ends with a zeroed row. */
struct member {
    const char *name;
    enum member_kind kind;
    bool is_list; /* a LIST_OF that kind */
    size_t offset;
    size_t size; /* of one value */
    const struct member *members;
    unsigned flags;   /* for whoever owns the table */
    unsigned choices; /* how many values an enum has; 0 for any other number */
};

#define MEMBER_ROW(type, field, kind, nested)                                          \
    {                                                                                  \
#field, kind, false, offsetof(type, field), sizeof(((type *)0)->field), nested \
    }
#define MEMBER_LIST_ROW(type, field, kind, nested)                                           \
    {                                                                                        \
#field, kind, true, offsetof(type, field), sizeof(*((type *)0)->field.items), nested \
    }

#define NUMBER_MEMBER(type, field) MEMBER_ROW(type, field, MEMBER_NUMBER, NULL)
/* Enums index tables, so a text with a value past `last` counts as damaged. */
#define ENUM_MEMBER(type, field, last)                                                   \
    {                                                                                    \
#field, MEMBER_NUMBER, false, offsetof(type, field), sizeof(((type *)0)->field), \
            .choices = (last) + 1                                                        \
    }
#define REAL_MEMBER(type, field) MEMBER_ROW(type, field, MEMBER_REAL, NULL)
#define TEXT_MEMBER(type, field) MEMBER_ROW(type, field, MEMBER_TEXT, NULL)
#define RECORD_MEMBER(type, field, nested) MEMBER_ROW(type, field, MEMBER_RECORD, nested)
#define NUMBERS_MEMBER(type, field) MEMBER_LIST_ROW(type, field, MEMBER_NUMBER, NULL)
#define TEXTS_MEMBER(type, field) MEMBER_LIST_ROW(type, field, MEMBER_TEXT, NULL)
#define RECORDS_MEMBER(type, field, nested) MEMBER_LIST_ROW(type, field, MEMBER_RECORD, nested)

const char *record_pack(const struct member *members, const void *record);
/* Sets the members that `packed` has, with pool memory, and skips what the table lacks. NULL is an empty
 * record. Dies on damaged text. */
void record_unpack(const struct member *members, void *record, const char *packed);
_Noreturn void record_fail(void);

/* The same for one member of `record`, which is a list or a nested struct. */
const char *member_pack(const struct member *member, const void *record);
void member_unpack(const struct member *member, void *record, const char *packed);
/* False if the text is not that. */
bool member_try_unpack(const struct member *member, void *record, const char *packed);
/* NULL if there is none, or no table. */
const struct member *member_named(const struct member *members, const char *name);
bool member_allows(const struct member *member, int64_t number);
int64_t member_number(const struct member *member, const void *record);
void member_set_number(const struct member *member, void *record, int64_t number);

/* Replaces every text and list that the struct points at with a copy in the current pool. */
void record_own(const struct member *members, void *record);

#endif
