/* Built twice, so that each static function has a namesake. */
extern volatile int sink;

#define KEPT __attribute__((noinline, used))

static KEPT int helper(void)
{
    return sink + UNIT;
}

/* The compiler makes such clones when it sees fit; the names are all that matters. */
static KEPT int helper_part(void) __asm__("helper.part.0");
static int helper_part(void)
{
    return sink * UNIT;
}

#if UNIT == 1
volatile int sink;

static KEPT int start_cold(void) __asm__("start.cold");
static int start_cold(void)
{
    return sink - 1;
}

static KEPT int lone_first(void) __asm__("lone.constprop.0.isra.0");
static int lone_first(void)
{
    return sink - 2;
}

static KEPT int lone_second(void) __asm__("lone.constprop.1");
static int lone_second(void)
{
    return sink - 3;
}

static KEPT int private_first(void) __asm__("private.lto_priv.0");
static int private_first(void)
{
    return sink - 4;
}

static KEPT int private_second(void) __asm__("private.lto_priv.1");
static int private_second(void)
{
    return sink - 5;
}

static KEPT int method(void) __asm__("_ZN5Motor4stepEi.isra.0");
static int method(void)
{
    return sink - 6;
}

int f(void)
{
    return sink;
}

int start(void)
{
    return sink;
}
#endif
