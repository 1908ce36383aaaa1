/* Does a quarter of its work itself, and leaves the rest to a ROM that it knows only by address. */
#define ROM_SPIN ((void (*)(unsigned))0x00200001)

__attribute__((noipa)) static void spin(unsigned rounds)
{
    for (volatile unsigned i = 0; i < rounds; i++) {
    }
}

int main(void)
{
    for (int i = 0; i < 100; i++) {
        spin(1000);
        ROM_SPIN(3000);
    }
    return 0;
}
