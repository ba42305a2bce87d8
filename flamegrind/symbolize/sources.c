#include "config.h"

#include "symbolize/sources.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>
#include <zlib.h>

enum { LARGEST_SOURCE = 64 << 20 };

static void measure(const char *path, uint64_t latest, fg_file *file)
{
    struct stat status;
    if (*path != '/' || stat(path, &status) || !S_ISREG(status.st_mode) ||
        status.st_size > LARGEST_SOURCE || (uint64_t)status.st_mtime > latest)
        return;
    int descriptor = open(path, O_RDONLY | O_CLOEXEC);
    if (descriptor < 0)
        return;
    unsigned char buffer[1 << 16];
    file->checksum = 1;
    for (ssize_t length; (length = read(descriptor, buffer, sizeof buffer)) > 0;) {
        file->checksum = (uint32_t)adler32(file->checksum, buffer, (uInt)length);
        file->size += (uint64_t)length;
    }
    close(descriptor);
}

void fg_sources_measure(fg_symbols *symbols, uint64_t latest)
{
    for (size_t id = 1; id < symbols->files.count; id++) {
        fg_file *file = &symbols->files.items[id];
        if (!file->size)
            measure(fg_symbols_text(symbols, file->path), latest, file);
    }
}
