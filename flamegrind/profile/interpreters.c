#include "profile/interpreters.h"

#include "base/text.h"

bool fg_interpreters_is_object(const char *path)
{
    static const char *const globs[] = {
        "python",   "python3",  "python3.*", "libpython3*", "php",    "php8.*",
        "php-cgi*", "php-fpm*", "libphp*",   "node",        "nodejs", "libnode.so*",
        "lua",      "lua5*",    "liblua*",   "ruby",        "ruby3*", "libruby*"};
    for (size_t i = 0; i < FG_COUNT_OF(globs); i++)
        if (fg_text_matches_glob(globs[i], fg_text_base_name(path)))
            return true;
    return false;
}

bool fg_interpreters_has_jit(const fg_symbols *symbols)
{
    static const char *const globs[] = {"libjvm.so", "node", "nodejs", "libnode.so*", "beam.smp"};
    for (size_t id = 1; id < symbols->objects.count; id++) {
        const char *path = fg_symbols_text(symbols, symbols->objects.items[id].path);
        for (size_t i = 0; i < FG_COUNT_OF(globs); i++)
            if (fg_text_matches_glob(globs[i], fg_text_base_name(path)))
                return true;
    }
    return false;
}

bool fg_interpreters_has_scripts(const fg_symbols *symbols)
{
    for (size_t id = 1; id < symbols->functions.count; id++)
        if (symbols->functions.items[id].kind == FG_KIND_SCRIPT)
            return true;
    return false;
}

bool fg_interpreters_is_plumbing(const fg_symbols *symbols, fg_function_id function)
{
    static const char *const stages[] = {
        "main",           "_start",        "Py_BytesMain",       "Py_Main",
        "Py_Initialize*", "Py_Finalize*",  "php_execute_script", "php_module_s*",
        "php_request_s*", "node::Start(*", "lua_close",          "luaL_openlibs",
        "ruby_init",      "ruby_options",  "ruby_run_node",      "ruby_cleanup"};
    const fg_function *row = &symbols->functions.items[function];
    const char *path = fg_symbols_text(symbols, symbols->objects.items[row->object].path);
    if (!row->object || row->kind == FG_KIND_ALLOCATOR || !fg_interpreters_is_object(path))
        return false;
    for (size_t i = 0; i < FG_COUNT_OF(stages); i++)
        if (fg_text_matches_glob(stages[i], fg_symbols_name(symbols, function)))
            return false;
    return true;
}
