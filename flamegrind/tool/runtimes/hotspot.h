// Reads HotSpot's code cache. All generated code lies in a "blob" there, and a compiled method is
// one kind of blob.
#ifndef FG_TOOL_RUNTIMES_HOTSPOT_H
#define FG_TOOL_RUNTIMES_HOTSPOT_H

#include "tool/code/objects.h"

// Whether the object is HotSpot.
bool fg_hotspot_recognize(const fg_mapped_object *object);

// Once it has started. Returns the name of a field that it lacks, or NULL if the rest may be used.
const char *fg_hotspot_read_layout(void);

// The blob that holds an address, or zeros.
fg_range fg_hotspot_find_blob(Addr address);

// Appends what HotSpot calls a blob, such as "Interpreter". Every method's ends in "nmethod".
void fg_hotspot_blob_name(Addr blob, fg_chars *out);

// A method's own code. Before it is a check of the receiver's class, which may lead to another
// method. After it are the ways into the interpreter and the runtime.
fg_range fg_hotspot_method_code(Addr blob);

// Appends its declaration, such as "int shop.Cart.add(java.lang.String, long[])".
void fg_hotspot_method_name(Addr blob, fg_chars *out);

#endif
