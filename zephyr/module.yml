name: bareprof
build:
  cmake: zephyr
