/* What the Tab key offers. lib/make/completion.bash asks for it through `mocksched completion`. */
#ifndef REPORT_COMPLETION_COMPLETION_H
#define REPORT_COMPLETION_COMPLETION_H

#include "base/text.h"

/* What the shell adds by itself. */
enum completion_kind { COMPLETE_WORDS, COMPLETE_FILES, COMPLETE_PROGRAMS };

struct completion {
    enum completion_kind kind;
    struct strings words; /* each a whole word, to stand in place of the last one */
};

/* `line` runs from a command's name to the word being typed, which may be empty. It makes no cluster, logs no
 * call and meets no fault. */
struct completion completion_of(const struct strings *line);

/* The shell's side: completion.bash without its last lines. */
extern const unsigned char completion_script[];

#endif
