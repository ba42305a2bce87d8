// `flamegrind annotate --asm`: instructions with their costs, and their source between them.
#ifndef FG_REPORT_ASSEMBLY_H
#define FG_REPORT_ASSEMBLY_H

#include "profile/listing.h"
#include "report/annotate.h"

// The profile has `cpu`. `omitted` more functions matched.
void fg_assembly_write(fg_document *document, const fg_annotate_options *options,
                       const fg_listings *listings, size_t omitted);

#endif
