// The file of --nameattr: links and attributes for the boxes of some names. Nothing that could run
// or fetch anything is taken from it.
#ifndef FG_RENDER_NAME_ATTRIBUTES_H
#define FG_RENDER_NAME_ATTRIBUTES_H

#include "base/hosted/messages.h"
#include "base/strings.h"

typedef struct {
    const char *name, *value; // the value is plain text
} fg_attribute;

// Each name occurs once. Besides those of the box's element there can be `title`, its tooltip.
typedef FG_ARRAY(fg_attribute) fg_attribute_list;

// All zeros is empty.
typedef struct {
    fg_strings frames, texts;
    FG_ARRAY(fg_attribute_list) lists; // by frame
} fg_name_attributes;

// It warns of each kind of attribute that it leaves out.
bool fg_name_attributes_read(fg_name_attributes *attributes, const char *path,
                             fg_messages *messages);
void fg_name_attributes_release(fg_name_attributes *attributes);

// For a frame as folded text spells it. The list is empty if the file does not name it.
fg_attribute_list fg_name_attributes_of(fg_name_attributes *attributes, const char *frame);

// The value, or NULL.
const char *fg_name_attributes_value(fg_attribute_list list, const char *name);

#endif
