/* Writes indented JSON. `key` is NULL for an array's element and for the outermost value. */
#ifndef BASE_JSON_H
#define BASE_JSON_H

#include "base/text.h"

enum { JSON_MOST_LEVELS = 16 };

struct json {
    struct buf text;
    int depth;
    bool has_sibling;
    /* If set, the key "time/start" is "start" in an object "time", which lasts while the keys begin so. */
    bool has_paths;
    const char *last_keys[JSON_MOST_LEVELS]; /* in each container that was opened by a call */
    int level;
};

/* A string, with any bytes that are not UTF-8 left as they are. json_text() replaces those. */
void json_quote(struct buf *out, const char *text);

void json_open_object(struct json *json, const char *key);
void json_close_object(struct json *json);
void json_open_array(struct json *json, const char *key);
void json_close_array(struct json *json);
/* NULL gives null. */
void json_text(struct json *json, const char *key, const char *text);
void json_texts(struct json *json, const char *key, const struct strings *texts);
void json_number(struct json *json, const char *key, int64_t number);
void json_number_or_null(struct json *json, const char *key, int64_t number, bool is_known);
void json_real(struct json *json, const char *key, double number);
void json_bool(struct json *json, const char *key, bool truth);
/* To stdout, with a final line end. */
void json_print(const struct json *json);

#endif
