/* Writes indented JSON. `key` is NULL for an array's element and for the outermost value. */
#ifndef BASE_JSON_H
#define BASE_JSON_H

#include "base/text.h"

struct json {
    struct buf text;
    int depth;
    bool has_sibling;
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
