// Which accesses of different threads can happen at once, whatever the scheduling.
//
// A thread's life is cut into phases wherever it creates or joins another. If main creates A, joins
// it and then creates B, main has four phases. A's phase can overlap only main's second, and B's
// only its fourth.
#ifndef FG_TOOL_PHASES_H
#define FG_TOOL_PHASES_H

#include "tool/hooks.h"

typedef uint32_t fg_phase_id; // those of one thread rise; 0 is none

extern const fg_hooks fg_phases_hooks;

// The running thread's, or 0 while it can overlap no other.
extern UWord fg_phases_current;

// The thread's number, as in "[thread 2]".
uint32_t fg_phases_thread(fg_phase_id phase);

bool fg_phases_can_overlap(fg_phase_id a, fg_phase_id b);

// Sets what is called with an ended thread's stack and thread-local memory, when a new one gets it.
void fg_phases_at_reuse(void (*callback)(Addr start, size_t size));

// The running thread reads 4 bytes. That is how a C library's join sees that a thread has ended.
void fg_phases_note_read(Addr address);

#endif
