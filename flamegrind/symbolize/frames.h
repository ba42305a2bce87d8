// Turns what one object's debug info says into the rows of a profile's symbols.
#ifndef FG_SYMBOLIZE_FRAMES_H
#define FG_SYMBOLIZE_FRAMES_H

#include "profile/symbols.h"
#include "symbolize/debug_info.h"

// Set the first four members, and zero the rest. The object must have debug info.
typedef struct {
    fg_debug_info *info;
    fg_symbols *symbols;
    fg_object_id object;
    bool demangles;
    fg_map functions; // by the origin of inlined calls
    fg_map called;    // the names of functions that are called, by their origin
    fg_map files;     // by the address of libdw's text
} fg_frames;

void fg_frames_release(fg_frames *frames);

// Notes the name of the function at an offset, for its inlined copies if they have no symbol.
void fg_frames_note_called(fg_frames *frames, uint64_t offset, fg_string_id name);

// The function of an inlined call.
fg_function_id fg_frames_inlined(fg_frames *frames, fg_scope_id scope);

// Where an inlined call was made. Like the next two, it has no file if the line is not known.
fg_location fg_frames_call_line(fg_frames *frames, fg_scope_id scope);

// The line of an instruction, in the innermost function.
fg_location fg_frames_line(fg_frames *frames, uint64_t offset);

// Its line in the function that holds the code: for inlined code, that of the outermost call.
fg_location fg_frames_outermost_line(fg_frames *frames, uint64_t offset);

// Where the function that holds an instruction is declared.
fg_location fg_frames_declaration(fg_frames *frames, uint64_t offset);

#endif
