#include "query/go_packages.h"

#include <string.h>

#include "base/text.h"

// Those that can be imported, up to Go 1.26, each between spaces. First words would not do: a
// user's module can be called `text/wrap`, and needs no dot.
static const char standard_packages[] =
    " archive/tar archive/zip arena bufio bytes cmp compress/bzip2 compress/flate compress/gzip "
    "compress/lzw compress/zlib container/heap container/list container/ring context crypto "
    "crypto/aes crypto/boring crypto/cipher crypto/des crypto/dsa crypto/ecdh crypto/ecdsa "
    "crypto/ed25519 crypto/elliptic crypto/fips140 crypto/hkdf crypto/hmac crypto/hpke crypto/md5 "
    "crypto/mlkem crypto/mlkem/mlkemtest crypto/pbkdf2 crypto/rand crypto/rc4 crypto/rsa "
    "crypto/sha1 crypto/sha256 crypto/sha3 crypto/sha512 crypto/subtle crypto/tls crypto/x509 "
    "crypto/x509/pkix database/sql database/sql/driver debug/buildinfo debug/dwarf debug/elf "
    "debug/gosym debug/macho debug/pe debug/plan9obj embed encoding encoding/ascii85 "
    "encoding/asn1 encoding/base32 encoding/base64 encoding/binary encoding/csv encoding/gob "
    "encoding/hex encoding/json encoding/json/jsontext encoding/json/v2 encoding/pem encoding/xml "
    "errors expvar flag fmt go/ast go/build go/build/constraint go/constant go/doc go/doc/comment "
    "go/format go/importer go/parser go/printer go/scanner go/token go/types go/version hash "
    "hash/adler32 hash/crc32 hash/crc64 hash/fnv hash/maphash html html/template image "
    "image/color image/color/palette image/draw image/gif image/jpeg image/png index/suffixarray "
    "io io/fs io/ioutil iter log log/slog log/syslog maps math math/big math/bits math/cmplx "
    "math/rand math/rand/v2 mime mime/multipart mime/quotedprintable net net/http net/http/cgi "
    "net/http/cookiejar net/http/fcgi net/http/httptest net/http/httptrace net/http/httputil "
    "net/http/pprof net/mail net/netip net/rpc net/rpc/jsonrpc net/smtp net/textproto net/url os "
    "os/exec os/signal os/user path path/filepath plugin reflect regexp regexp/syntax runtime "
    "runtime/asan runtime/cgo runtime/coverage runtime/debug runtime/metrics runtime/msan "
    "runtime/pprof runtime/race runtime/secret runtime/trace simd simd/archsimd slices sort "
    "strconv strings structs sync sync/atomic syscall testing testing/cryptotest testing/fstest "
    "testing/iotest testing/quick testing/slogtest testing/synctest text/scanner text/tabwriter "
    "text/template text/template/parse time time/tzdata unicode unicode/utf16 unicode/utf8 unique "
    "unsafe weak ";

// The runtime's assembly, and what the compiler generates for types.
static const char *const names_without_package[] = {
    "_rt0_*",    "aeshashbody",    "callRet",   "cmpbody",
    "countbody", "gcWriteBarrier", "gogo",      "gosave_systemstack_switch",
    "indexbody", "indexbytebody",  "memeqbody", "p256*Internal",
    "setg_gcc",  "type:.*",        "type..*"};

bool fg_go_packages_are_present(const fg_symbols *symbols)
{
    return fg_strings_has(&symbols->strings, "runtime.main") ||
           fg_strings_has(&symbols->strings, "runtime.mallocgc");
}

// An internal package belongs to the one above it: net/http/internal/ascii to net/http.
static bool is_standard_package(const char *text, size_t length)
{
    fg_chars package = {0};
    fg_chars_append_text(&package, " ");
    fg_chars_append(&package, text, length);
    fg_chars_append_text(&package, "/");
    bool is_private = fg_text_starts_with(package.items, " internal/") ||
                      fg_text_starts_with(package.items, " vendor/golang.org/");
    const char *internal = strstr(package.items, "/internal/");
    package.count = internal ? (size_t)(internal - package.items) : package.count - 1;
    fg_chars_append_text(&package, " ");
    bool is_standard = is_private || strstr(standard_packages, package.items);
    FG_RELEASE(&package);
    return is_standard;
}

// Whether the first bytes of a path are the folder of the standard library. Its name does not
// tell, since a project can have a src/runtime too. But every program runs the scheduler.
static bool is_root(const fg_symbols *symbols, const char *path, size_t length)
{
    fg_chars scheduler = {0};
    fg_chars_append(&scheduler, path, length);
    fg_chars_append_text(&scheduler, "runtime/proc.go");
    bool is_there = fg_strings_has(&symbols->strings, scheduler.items);
    FG_RELEASE(&scheduler);
    return is_there;
}

static bool is_source(const char *path)
{
    return fg_text_ends_with(path, ".go") || fg_text_ends_with(path, ".s");
}

// With -trimpath the root is empty, and the user's modules share it.
bool fg_go_packages_is_standard_file(const fg_symbols *symbols, const char *path)
{
    if (!is_source(path))
        return false;
    const char *slash = strrchr(path, '/');
    if (slash && is_root(symbols, path, 0) && is_standard_package(path, (size_t)(slash - path)))
        return true;
    for (const char *at = path; (at = strstr(at, "/src/")); at++) {
        const char *package = at + strlen("/src/");
        if (slash > package && is_root(symbols, path, (size_t)(package - path)) &&
            is_standard_package(package, (size_t)(slash - package)))
            return true;
    }
    return false;
}

// The package ends at the first dot after its last slash, as in net/http.(*conn).serve. Slashes in
// brackets are those of types.
bool fg_go_packages_is_standard_name(const fg_symbols *symbols, const char *name)
{
    if (!fg_go_packages_are_present(symbols))
        return false;
    for (size_t i = 0; i < FG_COUNT_OF(names_without_package); i++)
        if (fg_text_matches_glob(names_without_package[i], name))
            return true;
    const char *last = name + strcspn(name, "[(");
    while (last > name && *last != '/')
        last--;
    const char *dot = strchr(last, '.');
    return dot && is_standard_package(name, (size_t)(dot - name));
}

bool fg_go_packages_is_trimmed_dependency(const char *path)
{
    return *path != '/' && is_source(path) && fg_text_matches_glob("*@v*.*.*/*", path);
}
