# The unwind table that STACKS needs. docs/stacks.md explains the step.

function(bareprof_add_unwind_table target)
  target_compile_definitions(${target} PRIVATE BAREPROF_UNWIND_BYTES=0)
endfunction()
