// flamegrind run
// Right: checksum is one function with 60%, in the page's headline and table as in report.
#include "spin.h"
static INLINE void checksum(void) { spin(3000000); }
FN void parse(void) { spin(4000000); }
void (*volatile callback)(void) = checksum;
int main(void)
{
    checksum();
    callback();
    parse();
}
