// The memory for generated code, and the map from guest addresses to it.
//
// Blocks go one after another in the main area, and what they rarely run in a side area. Nothing
// is freed on its own: when an area is full, or most blocks are discarded ones, all start afresh.
#ifndef FG_TOOL_CODEGEN_CODE_CACHE_H
#define FG_TOOL_CODEGEN_CODE_CACHE_H

#include "tool/codegen/asm.h"

// Leaves the assembler in the side area, for code that is never cleared.
void fg_code_cache_init(void);
void fg_code_cache_end_permanent_code(void);

// Moves the assembler to the other area. Between blocks it is in the main one.
void fg_code_cache_switch(void);
uint8_t *fg_code_cache_other_cursor(void);

// Positions take less room than pointers. None is 0.
uint32_t fg_code_cache_position(const uint8_t *code);
uint8_t *fg_code_cache_code(uint32_t position);
bool fg_code_cache_is_in_main_area(Addr address);

void fg_code_cache_add(Addr guest, const uint8_t *code);
uint8_t *fg_code_cache_find(Addr guest); // NULL if it has no code
void fg_code_cache_remove(Addr guest);

// Asked before each block, for which there is room otherwise.
bool fg_code_cache_needs_clearing(void);
void fg_code_cache_clear(void);

#endif
