# SPDX-License-Identifier: GPL-2.0
# The qcycles tool, and the library that it shares with dpdk-cap. Every C file
# under userspace/ is built, so a new one is listed nowhere.

QC_LIB := build/libqcycles.a
QC_LIB_CPPFLAGS := -Iuserspace -Ilib
# Three small functions of libunistring are used, and loading it would take 200 KiB.
QC_LIB_LDLIBS := -Wl,--as-needed -ljansson -lmnl -lpcap -lbpf -lelf -lncursesw \
	-ltinfo -l:libunistring.a -lz -lm

QC_MAIN := userspace/cli/main.c
QC_LIB_SRCS := $(filter-out $(QC_MAIN) %.bpf.c,$(sort $(shell find userspace -name '*.c')))
QC_LIB_OBJS := $(QC_LIB_SRCS:%.c=build/%.o) $(RING_OBJS)
QC_TOOL_TESTS := $(patsubst %.c,build/%,$(wildcard tests/unit/tool/test_*.c))

build/userspace/%.o: override CPPFLAGS += $(QC_LIB_CPPFLAGS)
build/tests/unit/tool/%.o: override CPPFLAGS += $(QC_LIB_CPPFLAGS)

# A thin archive, as files in different folders share names.
$(QC_LIB): $(QC_LIB_OBJS)
	rm -f $@
	$(AR) rcsTP $@ $^

# Commands and others enter their tables by being linked, so this takes every object.
qcycles: $(QC_MAIN:%.c=build/%.o) $(QC_LIB_OBJS)
	$(CC) $(CFLAGS) $(LDFLAGS) -o $@ $^ $(QC_LIB_LDLIBS)

$(QC_TOOL_TESTS): %: %.o build/tests/unit/tool/fixture.o $(QC_LIB_OBJS)
	$(CC) $(CFLAGS) $(LDFLAGS) -o $@ $^ $(QC_LIB_LDLIBS) -lcmocka

PROGRAMS += qcycles
UNIT_TESTS += $(QC_TOOL_TESTS)

# Parts that need more than a C compiler.
include userspace/bpf.mk $(sort $(shell find userspace -mindepth 2 -name build.mk))
