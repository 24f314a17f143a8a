# SPDX-License-Identifier: GPL-2.0
# The fuzzers, with a build of the whole tool under ASan and UBSan.

FUZZERS := $(patsubst tests/fuzz/%.c,build/fuzz/%,$(wildcard tests/fuzz/*.c))
# An empty array may be NULL, and adding 0 to that is harmless.
FUZZ_FLAGS := -O1 -g -std=gnu11 -fsanitize=address,undefined,float-cast-overflow \
	-fno-sanitize=pointer-overflow -fno-sanitize-recover=all
FUZZ_OBJS := $(patsubst %.c,build/fuzz/%.o,$(QC_MAIN) $(QC_LIB_SRCS) $(wildcard lib/*.c))

build/fuzz/%.o: %.c | $(BPF_SKELETONS)
	@mkdir -p $(@D)
	$(CLANG) $(CPPFLAGS) $(QC_LIB_CPPFLAGS) -isystem build/bpf -Dmain=qcycles_main \
		$(FUZZ_FLAGS) -fsanitize=fuzzer-no-link -c -o $@ $<

$(FUZZERS): build/fuzz/%: build/fuzz/tests/fuzz/%.o $(FUZZ_OBJS)
	$(CLANG) $(FUZZ_FLAGS) -fsanitize=fuzzer -o $@ $^ $(QC_LIB_LDLIBS)

.PHONY: fuzz fuzzers
fuzzers: $(FUZZERS)
fuzz: ## fuzz each parser for ten minutes, or for FUZZ_SECONDS
	@tests/fuzz/run
