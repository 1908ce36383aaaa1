extern volatile unsigned sink;

unsigned checksum(const unsigned char *bytes, unsigned count);

static inline unsigned rotate(unsigned word, unsigned bits)
{
    sink = bits;
    return word << bits | word >> (32 - bits);
}

static inline unsigned stir(unsigned state, unsigned word)
{
    if (__builtin_expect(word == 0x55, 0)) {
        sink = state;
        return rotate(state, 3) + sink;
    }
    return rotate(state ^ word, 13) * 5;
}
