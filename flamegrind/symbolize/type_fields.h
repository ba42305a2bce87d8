// Which of a type's members lie at which bytes.
#ifndef FG_SYMBOLIZE_TYPE_FIELDS_H
#define FG_SYMBOLIZE_TYPE_FIELDS_H

#include "profile/details.h"
#include "symbolize/scopes.h"

// Adds a FG_DETAIL_FIELD for each run of bytes that the same members have. Bit-fields and the
// members of a union share bytes, which then have all their names: "used, dirty".
void fg_type_fields_add(Dwarf_Die type, fg_context_id context, fg_symbols *symbols,
                        fg_details *details);

#endif
