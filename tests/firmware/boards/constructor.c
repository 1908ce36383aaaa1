/* A second source file, for keywords that choose among files. */
static volatile int constructed;

__attribute__((constructor)) void construct(void)
{
    constructed = 1;
}
