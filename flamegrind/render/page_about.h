// The small part of a page's data: titles, facts, warnings and colours. viewer/data.js has the
// shape of all the data.
#ifndef FG_RENDER_PAGE_ABOUT_H
#define FG_RENDER_PAGE_ABOUT_H

#include "render/subject.h"

void fg_page_about_write(const fg_subject *subject, fg_output *output);

#endif
