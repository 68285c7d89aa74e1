#ifndef SLURM_LUA_ERROR_CODES_H
#define SLURM_LUA_ERROR_CODES_H

struct error_code {
    const char *name;
    int code;
    const char *text; /* NULL if an earlier row or the C library has it */
};

/* Ends with a zeroed row. */
extern const struct error_code error_codes[];

const char *error_code_text(int code);

#endif
