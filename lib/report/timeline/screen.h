/* The whole of the terminal on standard output, borrowed for pictures that replace each other. */
#ifndef REPORT_TIMELINE_SCREEN_H
#define REPORT_TIMELINE_SCREEN_H

#include <termios.h>

#include "base/text.h"

struct screen {
    bool is_open;
    bool takes_keys;      /* from standard input, one by one and unechoed */
    struct termios modes; /* as they were before that */
};

void screen_open(struct screen *screen);
/* Puts back the terminal's text, cursor and modes. Does nothing unless it is open. */
void screen_close(struct screen *screen);
/* Draws lines of ASCII over the last ones, cut to the terminal's size. */
void screen_show(const char *picture);

#endif
