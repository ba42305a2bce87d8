// Finds, among the words offered, the one that a mistyped word most likely stands for.
#ifndef FG_CLI_SUGGEST_H
#define FG_CLI_SUGGEST_H

#include "base/host.h"

typedef struct {
    const char *typed;
    size_t length;
    const char *best; // NULL while no word is close
    size_t distance;
} fg_suggestion;

fg_suggestion fg_suggest_start(const char *typed, size_t length);
void fg_suggest_offer(fg_suggestion *suggestion, const char *word);

#endif
