# Prints the row of chips.txt that the variable `part` matches. If there is none, it prints "unknown"
# and the rows that share the most of their start with it. For bareprof.mk.
BEGIN { FS = " [|] "; part = toupper(part); gsub(/[^A-Z0-9]/, "", part) }
/^[A-Z]/ && !found {
    gsub(/ /, "|", $4)
    if (part ~ "^(" $4 ")") found = $1
    for (same = 0; same < length(part) && substr($1, 1, same + 1) == substr(part, 1, same + 1);) same++
    if (same > best) { best = same; near = "" }
    if (same == best) near = near " " $1
}
END { print found ? found : "unknown" near }
