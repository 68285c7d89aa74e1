/* A record as qacct -j shows it, and as an accounting file holds it. */
#ifndef SGE_QACCT_RECORD_TEXT_H
#define SGE_QACCT_RECORD_TEXT_H

#include "sge/qacct/records.h"

void sge_record_print(FILE *out, const struct sge_record *record);
/* False if the line has too few fields. */
bool sge_record_parse(const char *line, struct sge_record *record);

#endif
