# bareprof in a Makefile. Set these, include this file, and use what it defines:
#
#   BAREPROF        bareprof_enable's keywords, as in: CALLS RATE=2000 CHIP=STM32F407VG
#                   or OFF, to build without the profiler
#   BAREPROF_BUILD  the folder for the runtime's objects (build/bareprof)
#
#   CFLAGS += $(BAREPROF_CFLAGS)
#   app.elf: $(OBJECTS) $(BAREPROF_OBJECTS)
#           $(BAREPROF_LINK) $(CC) $(LDFLAGS) $(BAREPROF_LDFLAGS) $^ -o $@
#
# The runtime is compiled with $(CC) $(CPPFLAGS) $(CFLAGS).

bareprof_dir := $(patsubst %/,%,$(dir $(lastword $(MAKEFILE_LIST))))
# In the environment, this name is the folder of the host tools.
ifneq ($(filter undefined environment,$(origin BAREPROF_BUILD)),)
BAREPROF_BUILD := build/bareprof
endif
BAREPROF_CFLAGS := -I$(bareprof_dir)/include
BAREPROF_LDFLAGS :=
BAREPROF_LINK :=
BAREPROF_OBJECTS :=

bareprof_comma := ,
bareprof_value = $(patsubst $(1)=%,%,$(call bareprof_has,$(1)=%))
bareprof_words = $(subst $(bareprof_comma), ,$(call bareprof_value,$(1)))
bareprof_has = $(filter $(1),$(BAREPROF))

ifneq ($(call bareprof_has,OFF),)
BAREPROF_CFLAGS += -DBAREPROF_OFF
else

# The names in the rows of keywords.txt whose third column starts with $(1). A choice is NAME=WORD.
bareprof_rows = $(shell sed -n 's/^\([A-Z][A-Z0-9_]*\) |[^|]*| $(1).*/\1/p' $(bareprof_dir)/keywords.txt)
bareprof_choices := \
    $(shell sed -n 's/^\([A-Z][A-Z0-9_]*\) \([A-Z0-9_]*\) |.*/\1=\2/p' $(bareprof_dir)/keywords.txt)
bareprof_choices += $(shell sed -n 's/^  *\([A-Z0-9]*\) .*/TIMER=\1/p' $(bareprof_dir)/chips/chips.txt)
bareprof_given = $(call bareprof_has,$(addsuffix $(2),$(call bareprof_rows,$(1))))

bareprof_plain := $(call bareprof_given,switch) $(call bareprof_given,[0-9t],=%)
bareprof_on := $(call bareprof_given,ON or OFF,=ON)
bareprof_off := $(call bareprof_given,ON or OFF,=OFF)
bareprof_headers := $(call bareprof_given,header,=%)
bareprof_lists := $(call bareprof_has,$(addsuffix =%,$(filter-out TIMING_FILES,$(call bareprof_rows,list))))
bareprof_chosen := $(call bareprof_has,$(bareprof_choices))
bareprof_unknown := $(filter-out $(bareprof_plain) $(bareprof_on) $(bareprof_off) \
    $(bareprof_headers) $(bareprof_lists) $(bareprof_chosen) CHIP=%,$(BAREPROF))
ifneq ($(bareprof_unknown),)
$(error BAREPROF has the unknown keyword '$(firstword $(bareprof_unknown))')
endif

ifneq ($(call bareprof_has,CHIP=%),)
bareprof_chip := $(shell awk -v 'part=$(call bareprof_value,CHIP)' -f $(bareprof_dir)/chips/find.awk \
    $(bareprof_dir)/chips/chips.txt)
ifeq ($(firstword $(bareprof_chip)),unknown)
$(error CHIP '$(call bareprof_value,CHIP)' is unknown. The nearest are \
    $(filter-out unknown,$(bareprof_chip)). For another chip, choose a TIMER, or write the three \
    functions of a timer driver: docs/porting.md)
endif
bareprof_chosen += CHIP=$(bareprof_chip)
endif

bareprof_settings := SHARED_FLAGS $(bareprof_plain) $(subst =ON,,$(bareprof_on)) \
    $(addprefix NO_,$(subst =OFF,,$(bareprof_off))) $(subst =,_,$(bareprof_chosen))
BAREPROF_CFLAGS += -g $(patsubst %,'-DBAREPROF_%',$(bareprof_settings)) \
    $(patsubst %,'-DBAREPROF_%"',$(subst =,=",$(bareprof_headers)))

bareprof_is_clang := $(findstring clang,$(shell $(CC) --version))

ifneq ($(call bareprof_has,CALLS),)
ifeq ($(bareprof_is_clang),)
BAREPROF_LDFLAGS += -specs=$(bareprof_dir)/gcc_calls.specs \
    -specs=$(bareprof_dir)/gcc_no_pg.specs -fprofile -fno-optimize-sibling-calls
BAREPROF_CFLAGS += $(BAREPROF_LDFLAGS)
else
BAREPROF_CFLAGS += -Xclang -pg -Xclang -meabi -Xclang gnu -fno-omit-frame-pointer \
    -fno-optimize-sibling-calls
endif
endif

ifneq ($(call bareprof_has,TIMING),)
BAREPROF_CFLAGS += -finstrument-functions -fno-optimize-sibling-calls \
    $(if $(bareprof_is_clang),,-fno-tree-ter -fno-schedule-insns) \
    $(addprefix -finstrument-functions-exclude-file-list=,$(call bareprof_value,TIMING_EXCLUDE_FILES)) \
    $(addprefix -finstrument-functions-exclude-function-list=,\
        $(call bareprof_value,TIMING_EXCLUDE_FUNCTIONS))
endif

ifneq ($(call bareprof_has,CALLS TIMING),)
BAREPROF_CFLAGS += -include $(bareprof_dir)/include/bareprof_naked.h
endif

ifneq ($(call bareprof_has,TIMING REGIONS),)
BAREPROF_LDFLAGS += -Wl,--wrap=longjmp,--wrap=__cxa_begin_catch
endif

# These files of FreeRTOS and ThreadX report the kernel's switches and waits.
ifneq ($(call bareprof_has,TIMING REGIONS TIMELINE),)
bareprof_kernel_files := tasks queue event_groups $(addprefix tx_thread_,schedule context_save \
    context_restore system_return system_resume system_suspend resume suspend shell_entry terminate)
$(foreach name,$(bareprof_kernel_files),$(foreach end,.o .c.o .S.o,$(name)$(end) %/$(name)$(end))): \
    bareprof_kernel_flags = $(if $(filter $(BAREPROF_OBJECTS),$@),,\
        -include $(bareprof_dir)/include/bareprof_kernel.h)
endif

bareprof_finish := $(strip gmonstacks $(if $(call bareprof_has,STACKS),,--no-table) \
    $(if $(call bareprof_has,HOOKS_IN_RAM),--hooks-in-ram) \
    $(addprefix --exclude-file=,$(call bareprof_words,CALLS_EXCLUDE_FILES)) \
    $(addprefix --exclude-function=,$(call bareprof_words,CALLS_EXCLUDE_FUNCTIONS)) --link)
ifneq ($(call bareprof_has,STACKS CALLS_EXCLUDE_%),)
BAREPROF_CFLAGS += $(if $(call bareprof_has,STACKS),-DBAREPROF_UNWIND_BYTES=0)
BAREPROF_LINK := $(bareprof_finish)
else ifneq ($(call bareprof_has,CALLS TIMING),)
ifneq ($(shell command -v gmonstacks),)
BAREPROF_LINK := $(bareprof_finish)
else ifeq ($(call bareprof_has,HOOKS_IN_RAM),)
$(warning gmonstacks is not on PATH, so code in RAM keeps its hooks, and must not run while flash is off)
endif
endif

# Expanded for each object, since it differs for a kernel's.
bareprof_common_flags := $(BAREPROF_CFLAGS)
BAREPROF_CFLAGS = $(bareprof_common_flags) $(bareprof_kernel_flags)

bareprof_sources := $(wildcard $(addprefix $(bareprof_dir)/,*.[cS] */*.[cS] */*/*.[cS] */*/*/*.[cS]))
BAREPROF_OBJECTS := $(bareprof_sources:$(bareprof_dir)/%=$(BAREPROF_BUILD)/%.o)

# A pattern rule, so that it cannot become the default goal.
$(BAREPROF_BUILD)/%.o: $(bareprof_dir)/% $(MAKEFILE_LIST)
	@mkdir -p $(@D)
	$(CC) $(CPPFLAGS) $(CFLAGS) -O2 -foptimize-sibling-calls -fno-lto -ffunction-sections \
	    -fdata-sections $(if $(bareprof_is_clang),-mno-implicit-float -Qunused-arguments) -c $< -o $@

endif
