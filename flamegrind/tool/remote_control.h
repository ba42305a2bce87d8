// Carries out what `flamegrind snapshot`, `start` and `stop` and the timer of --snapshot-every ask
// for. The companion takes each action, and rings a bell: a socket on which it writes a byte.
#ifndef FG_TOOL_REMOTE_CONTROL_H
#define FG_TOOL_REMOTE_CONTROL_H

#include "tool/hooks.h"

extern const fg_hooks fg_remote_control_hooks;

// Takes none until the program next runs. It is called before an exec, and at the end.
void fg_remote_control_suspend(void);

#endif
