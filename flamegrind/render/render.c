#include "render/render.h"

#include <fnmatch.h>

#include "render/page.h"
#include "render/svg.h"

fg_render_format fg_render_format_of(const char *path)
{
    bool is_svg = !fnmatch("*.[sS][vV][gG]", path, 0) || !fnmatch("*.[sS][vV][gG].gz", path, 0);
    return is_svg ? FG_RENDER_SVG : FG_RENDER_PAGE;
}

static size_t draw(fg_drawing drawing, fg_output *output)
{
    if (drawing.options->format == FG_RENDER_PAGE)
        return fg_page_write(&drawing, output);
    fg_svg_write(&drawing, output);
    return 0;
}

size_t fg_render_profile(const fg_profile *profile, const fg_render_options *options,
                         fg_output *output)
{
    return draw(fg_drawing_create(profile, NULL, options), output);
}

void fg_render_diff(const fg_diff *diff, const fg_render_options *options, fg_output *output)
{
    draw(fg_drawing_create(&diff->profile, diff, options), output);
}
