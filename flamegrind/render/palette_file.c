#include "render/palette_file.h"

#include <errno.h>
#include <string.h>
#include <unistd.h>

#include "base/hosted/output_file.h"
#include "read/load.h"

static const char path[] = "palette.map";

fg_color fg_palette_file_color(fg_palette_file *palette, const char *name, fg_color otherwise)
{
    fg_string_id id = fg_strings_intern_text(&palette->names, name);
    FG_RESIZE(&palette->colors, fg_strings_count(&palette->names));
    if (!palette->colors.items[id].is_chosen)
        palette->colors.items[id] = (fg_chosen_color){otherwise, true};
    return palette->colors.items[id].value;
}

// A name can have an arrow of its own, as operator-> does.
static bool read_lines(void *palette, fg_line_reader *lines)
{
    for (fg_string line; fg_line_reader_next(lines, &line);) {
        const char *tip = strrchr(line.text, '>');
        fg_color color = 0;
        if (!tip || tip == line.text || tip[-1] != '-' || !fg_colors_parse(tip + 1, &color))
            return fg_line_reader_fail(lines, "a line should look like 'main->rgb(240,120,30)'");
        fg_chars name = {0};
        fg_chars_append(&name, line.text, (size_t)(tip - 1 - line.text));
        fg_palette_file_color(palette, name.items, color);
        FG_RELEASE(&name);
    }
    return true;
}

bool fg_palette_file_read(fg_palette_file *palette, fg_messages *messages)
{
    return (access(path, F_OK) && errno == ENOENT) ||
           fg_load_lines(path, read_lines, palette, messages);
}

bool fg_palette_file_write(const fg_palette_file *palette)
{
    fg_chars text = {0};
    for (fg_string_id id = 0; id < palette->colors.count; id++) {
        fg_color color = palette->colors.items[id].value;
        if (palette->colors.items[id].is_chosen)
            fg_chars_format(&text, "%s->rgb(%u,%u,%u)\n", fg_strings_get(&palette->names, id).text,
                            color >> 16, color >> 8 & 0xff, color & 0xff);
    }
    bool succeeded = fg_output_file_write(path, &text);
    FG_RELEASE(&text);
    return succeeded;
}

void fg_palette_file_release(fg_palette_file *palette)
{
    fg_strings_release(&palette->names);
    FG_RELEASE(&palette->colors);
}
