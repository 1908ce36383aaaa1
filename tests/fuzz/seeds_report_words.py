"""Command lines with every kind of option and symspec, and a symbol list."""

import sys
from pathlib import Path

SEEDS = [
    "-bp -qmain.c:main -Q:.mul -Nodd: -n134 -k a.c/b.c:7 app.elf -- -gmon.out",
    "--flat='ns::f(int)' \"-AC:\\\\src\\\\a.c:12\" -I a:C:/b;c --prefix-map /x=/y -w 99 -m1 -t0",
    "new.elf new.out --diff old.elf old.out --fail-above 5% --format=json -O bsd --demangle=none",
    "a.elf --budget loop=2.5ms --region f --stack-limit net=2k --core 1 --also b.elf --task net",
    "a.elf --bytes 4k --link-map a.map -o hot.ld --per main --fail-above crc=0.5%",
    "08000100 T main\r\nlib.a:x.o:08000200 00000010 t helper\t[module]\n         U puts\n",
]

for index, text in enumerate(SEEDS):
    (Path(sys.argv[1]) / f"words{index}").write_text(text)
