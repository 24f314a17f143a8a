# SPDX-License-Identifier: GPL-2.0
# Each NAME.bpf.c becomes <NAME.skel.h>, which embeds it in the tool.

CLANG ?= clang
LLVM_STRIP ?= llvm-strip
BPFTOOL ?= $(shell PATH="$$PATH:/usr/sbin" command -v bpftool || echo bpftool)
# The programs read registers and system call numbers, so they are for $(CC)'s machine.
BPF_ARCH_x86_64 := x86
BPF_ARCH_aarch64 := arm64
BPF_SYSROOT := $(patsubst %/,%,$(shell $(CC) -print-sysroot 2>/dev/null))
BPF_CFLAGS := -target bpf -mcpu=v3 -O2 -g $(WARNINGS) -Wno-unused-parameter \
	-D__TARGET_ARCH_$(BPF_ARCH_$(TARGET_CPU)) -D__$(TARGET_CPU)__ \
	-fdebug-prefix-map=$(CURDIR)=. $(BPF_SYSROOT:%=--sysroot=%) \
	-Iinclude -Iuserspace -idirafter $(BPF_SYSROOT)/usr/include/$(TARGET_CPU)-linux-gnu
BPF_SRCS := $(sort $(shell find userspace -name '*.bpf.c'))
BPF_SKELETONS := $(patsubst %.bpf.c,build/bpf/%.skel.h,$(notdir $(BPF_SRCS)))

vpath %.bpf.c $(dir $(BPF_SRCS))

# Stripping leaves the BTF, which is all that libbpf needs.
build/bpf/%.skel.h: %.bpf.c
	@mkdir -p $(@D)
	$(CLANG) $(BPF_CFLAGS) -MMD -MP -MT $@ -c -o $(@D)/$*.o $<
	$(LLVM_STRIP) -g $(@D)/$*.o
	echo '/* NOLINTBEGIN */' >$@
	$(BPFTOOL) gen skeleton $(@D)/$*.o name $*_bpf >>$@
	echo '/* NOLINTEND */' >>$@

# They are generated code, and so not held to our warnings. -MMD omits them.
build/userspace/%.o: override CPPFLAGS += -isystem build/bpf
$(patsubst %.c,build/%.o,$(shell grep -l 'skel\.h' $(QC_LIB_SRCS))): $(BPF_SKELETONS)

.PHONY: skeletons
skeletons: $(BPF_SKELETONS)
