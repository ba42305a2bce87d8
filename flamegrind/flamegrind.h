/* Lets a program tell Flamegrind what to measure. For C and C++; there is nothing to link.
 * Outside Flamegrind each request costs a few instructions and does nothing, and with NVALGRIND
 * defined it is compiled out.
 *
 * SPDX-License-Identifier: 0BSD
 *
 * Unlike the rest of Flamegrind, this file may be used, copied, changed and distributed for any
 * purpose, with or without fee. It is provided as is, without any warranty.
 */
#ifndef FLAMEGRIND_H
#define FLAMEGRIND_H

#include <valgrind/valgrind.h>

/* Compiled programs hold these numbers, so new ones only go at the end. */
enum {
    FLAMEGRIND_REQUEST_START = VG_USERREQ_TOOL_BASE('F', 'G'),
    FLAMEGRIND_REQUEST_STOP,
    FLAMEGRIND_REQUEST_RESET,
    FLAMEGRIND_REQUEST_SNAPSHOT,
    FLAMEGRIND_REQUEST_PUSH_FRAME,
    FLAMEGRIND_REQUEST_POP_FRAME
};

#define FLAMEGRIND_REQUEST(request, text)                                                          \
    VALGRIND_DO_CLIENT_REQUEST_STMT(FLAMEGRIND_REQUEST_##request, (text), 0, 0, 0, 0)

/* Starts or stops counting, on all threads. See also --collect-atstart=no. */
#define FLAMEGRIND_START() FLAMEGRIND_REQUEST(START, 0)
#define FLAMEGRIND_STOP() FLAMEGRIND_REQUEST(STOP, 0)

/* Forgets all that has been counted, including the blocks that are live now. */
#define FLAMEGRIND_RESET() FLAMEGRIND_REQUEST(RESET, 0)

/* Writes all that has been counted to FILE.snapshot-N, and goes on. The name may be null. */
#define FLAMEGRIND_SNAPSHOT(name) FLAMEGRIND_REQUEST(SNAPSHOT, name)

/* Puts a named frame on the stack, such as a kind of request or an interpreter's function. It
 * stays until it is popped, even if the function that pushed it returns. The name is copied. */
#define FLAMEGRIND_PUSH_FRAME(name) FLAMEGRIND_REQUEST(PUSH_FRAME, name)
#define FLAMEGRIND_POP_FRAME() FLAMEGRIND_REQUEST(POP_FRAME, 0)

/* The same, for a function that is defined at a line of a file. The file's name is copied too. */
#define FLAMEGRIND_PUSH_FRAME_AT(name, file, line)                                                 \
    VALGRIND_DO_CLIENT_REQUEST_STMT(FLAMEGRIND_REQUEST_PUSH_FRAME, (name), (file), (line), 0, 0)

#endif
