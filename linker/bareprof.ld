/* Optional. Name this file on the link line, after your own script, and the checksum that ties a
 * profile to its ELF covers all of .text. Without it, only the code from main to the runtime. */
bareprof_code_start = ABSOLUTE(ALIGN(ADDR(.text), 4));
bareprof_text_end = ABSOLUTE(ADDR(.text) + SIZEOF(.text));

/* Some scripts put constants in .text too. The range stops short of the one that gmonpull patches. */
bareprof_patched = DEFINED(bareprof_launch) ? ABSOLUTE(bareprof_launch) : 0;
bareprof_code_end = (bareprof_patched > bareprof_code_start
                     ? MIN(bareprof_patched, bareprof_text_end) : bareprof_text_end) & ~3;
