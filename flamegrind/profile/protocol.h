// What the tool and its companion say to each other, over a socket. The tool sends a question and
// its texts, each ended by a NUL. An answer is a 64-bit length and that many bytes.
//
// A 32-bit tool can have a 64-bit companion, so these structures have no padding.
#ifndef FG_PROFILE_PROTOCOL_H
#define FG_PROFILE_PROTOCOL_H

#include "base/host.h"

// The companion is `flamegrind` with this argument and the version, and the socket as its input.
#define FG_COMPANION_OPTION "--companion="

typedef enum {
    // The first, and the only one that is trusted, since the program has not yet run. Texts: those
    // of FG_SETUP_*, then the patterns of --collect-in. No answer.
    FG_ASK_SETUP,
    // A process, or a program that it execs, begins. Texts: the program's name, then NAME=VALUE for
    // the variables in the profile's name. The answer is the profile's path.
    FG_ASK_BEGIN,
    // Where inlined code lies between two offsets. Texts: an object's path and its build id.
    // The answer is empty if the object has no debug info, and otherwise fg_inlined_range rows.
    FG_ASK_INLINING,
    // Comes with a socket, on which a copy of the companion is to serve a child. No answer.
    FG_ASK_FORK,
    // That fork has succeeded. No answer.
    FG_ASK_FORKED,
    // For the status file. No answer.
    FG_ASK_PROGRESS,
    // Comes with a socket, on which to write a byte when an action waits. No answer.
    FG_ASK_LISTEN,
    // The answer is empty, or one of FG_REMOTE_*, a snapshot's name and a NUL.
    FG_ASK_ACTION,
    // That action has been carried out. No answer.
    FG_ASK_DONE,
    // Name a profile and write its files. It comes with a socket to read the profile from and, if
    // the path is a pipe or the like, with that opened. The answer is the notes of
    // profile/deliver.h, or empty if the profile could not be read.
    FG_ASK_FINISH,
    // The companion ends, which closes the socket. It also ends if the tool closes it.
    FG_ASK_END,
} fg_question_kind;

// Each may be "".
enum { FG_SETUP_DEBUG_FOLDER, FG_SETUP_PATTERN, FG_SETUP_STATUS_FILE, FG_SETUP_TEXTS };

enum {
    FG_REMOTE_SNAPSHOT = 's',
    FG_REMOTE_SNAPSHOT_AND_RESET = 'r',
    FG_REMOTE_LATEST = 'l', // of --snapshot-every
    FG_REMOTE_START = '+',
    FG_REMOTE_STOP = '-'
};

enum { FG_QUESTION_FILES = 2, FG_QUESTION_LONGEST_TEXT = 1 << 22 };

typedef struct {
    uint32_t kind, text_length;
    union {
        struct {
            uint8_t wants_inlined, wants_demangled, is_special, follows_exec;
            uint32_t snapshot_interval; // in milliseconds
            uint32_t starter, first_pid, image, unused;
            uint64_t start_time;
        } setup;
        struct {
            uint64_t instructions, live;
        } progress;
        struct {
            uint64_t start, end, modified;
        } inlining;
        struct {
            uint64_t folded, folded_limit;
            uint32_t occasion, snapshot; // an fg_occasion, and the number of a snapshot
        } finish;
    };
} fg_question;

// Code that has the same functions inlined throughout. It reaches to the next range.
typedef struct {
    uint64_t start;
    uint64_t stand_in; // the first offset of the answer with those functions; 0 if there are none
    uint64_t matches;  // the patterns that name one of them, as fg_pattern_bit gives them
} fg_inlined_range;

_Static_assert(sizeof(fg_question) == 40 && sizeof(fg_inlined_range) == 24, "no padding");

static inline uint64_t fg_pattern_bit(size_t index)
{
    return (uint64_t)1 << FG_MIN(index, 63);
}

#endif
