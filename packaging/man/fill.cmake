# Writes OUTPUT from TEMPLATE, with the options and formats that PROGRAM's help lists.
set(ask --help)
if(PROGRAM MATCHES "gmonreport[^/]*$")
  set(ask --help=all)
endif()
execute_process(COMMAND ${PROGRAM} ${ask} OUTPUT_VARIABLE help COMMAND_ERROR_IS_FATAL ANY)

# A tagged paragraph for each line of `text` that starts with `tag`. Other lines are dropped.
function(paragraphs result text tag)
  string(REGEX REPLACE "\n +(${tag}) +" "\n\t\\1\t" text "${text}")
  string(REGEX REPLACE "\n[^\t\n][^\n]*" "" text "\n${text}")
  string(REGEX REPLACE "\n+\t([^\t]+)\t" "\n.TP\n\\\\fB\\1\\\\fR\n" text "${text}")
  string(REPLACE "-" "\\-" text "${text}")
  string(STRIP "${text}" text)
  set(${result} "${text}" PARENT_SCOPE)
endfunction()

paragraphs(OPTIONS "${help}" "-[^ ]+( --[^ ]+)?( [A-Z][^ ]*)*")
string(REGEX MATCH "\nFormats:.*" formats "${help}")
paragraphs(FORMATS "${formats}" "[a-z][a-z-]*")
string(TIMESTAMP DATE %Y-%m-%d UTC)
configure_file(${TEMPLATE} ${OUTPUT} @ONLY)
file(TOUCH ${OUTPUT})
