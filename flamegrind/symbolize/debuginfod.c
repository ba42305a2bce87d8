#include "config.h"

#include "symbolize/debuginfod.h"

#include <dlfcn.h>
#include <stdlib.h>
#include <unistd.h>

// The client is loaded when it is needed. Linking it would load libcurl, and some thirty libraries
// with it, for every command.
bool fg_debuginfod_fetch(const char *build_id, fg_chars *path, fg_chars *problem)
{
    const char *servers = getenv("DEBUGINFOD_URLS");
    if (!servers || !*servers)
        return false;
    void *library = dlopen("libdebuginfod.so.1", RTLD_NOW);
    if (!library) {
        problem->count = 0;
        fg_chars_append_text(problem,
                             "DEBUGINFOD_URLS needs libdebuginfod.so.1, which is not installed");
        return false;
    }
    void *(*begin)(void) = dlsym(library, "debuginfod_begin");
    int (*find)(void *client, const char *id, int id_length, char **path) =
        dlsym(library, "debuginfod_find_debuginfo");
    void (*end)(void *client) = dlsym(library, "debuginfod_end");
    void *client = begin();
    char *found = NULL;
    int descriptor = client ? find(client, build_id, 0, &found) : -1; // a length of 0 means hex
    if (client)
        end(client);
    if (descriptor < 0)
        return false;
    close(descriptor);
    fg_chars_append_text(path, found);
    free(found);
    return true;
}
