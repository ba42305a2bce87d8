#include "render/script_data.h"

#include "render/escape.h"

static void start_value(fg_script_data *data, const char *key)
{
    if (data->needs_comma)
        fg_output_char(data->output, ',');
    if (key) {
        fg_escape_script_string(data->output, key);
        fg_output_char(data->output, ':');
    }
    data->needs_comma = true;
}

void fg_data_open(fg_script_data *data, const char *key, char bracket)
{
    start_value(data, key);
    fg_output_char(data->output, bracket);
    data->needs_comma = false;
}

void fg_data_close(fg_script_data *data, char bracket)
{
    fg_output_char(data->output, bracket);
    data->needs_comma = true;
}

void fg_data_text(fg_script_data *data, const char *key, const char *text)
{
    start_value(data, key);
    fg_escape_script_string(data->output, text ? text : "");
}

void fg_data_number(fg_script_data *data, const char *key, uint64_t value)
{
    start_value(data, key);
    fg_output_number(data->output, value);
}

void fg_data_flag(fg_script_data *data, const char *key, bool value)
{
    start_value(data, key);
    fg_output_text(data->output, value ? "true" : "false");
}

void fg_data_colors(fg_script_data *data, const char *key, fg_color light, fg_color dark)
{
    start_value(data, key);
    fg_output_text(data->output, "[\"#");
    fg_output_hex(data->output, light, 6);
    fg_output_text(data->output, "\",\"#");
    fg_output_hex(data->output, dark, 6);
    fg_output_text(data->output, "\"]");
}

void fg_data_series(fg_script_data *data, const char *key, const uint64_t *values, size_t count)
{
    size_t zeros = 0;
    fg_data_open(data, key, '[');
    for (size_t i = 0; i < count; i++) {
        if (!values[i]) {
            zeros++;
            continue;
        }
        if (zeros) {
            start_value(data, NULL);
            fg_output_char(data->output, '-');
            fg_output_number(data->output, zeros);
        }
        zeros = 0;
        fg_data_number(data, NULL, values[i]);
    }
    fg_data_close(data, ']');
}

void fg_data_names(fg_script_data *data, const char *key, const fg_captions *frames, size_t row)
{
    const fg_string_id *forms = frames->rows.items[row].forms;
    fg_data_open(data, key, '[');
    for (fg_name_form form = FG_NAME_FULL; form < FG_NAME_FORMS; form++)
        if (form == FG_NAME_FULL || forms[form] != forms[form - 1])
            fg_data_text(data, NULL, fg_captions_name(frames, row, form));
    fg_data_close(data, ']');
}
