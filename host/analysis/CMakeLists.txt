bareprof_stage(analysis USES bareprof_image $<TARGET_NAME_IF_EXISTS:bareprof_capture>)
