# SPDX-License-Identifier: GPL-2.0
# The unit tests of the shared headers, and what guest scenarios need.

UNIT_TESTS += $(patsubst %.c,build/%,$(wildcard tests/unit/shared/*.c))

build/tests/unit/shared/%: tests/unit/shared/%.c
	@mkdir -p $(@D)
	$(CC) $(CPPFLAGS) $(CFLAGS) -fsanitize=address,undefined \
		-fno-sanitize-recover=all -o $@ $< -lcmocka

LAB_HELPERS := $(patsubst tests/helpers/%.c,build/lab/bin/%,$(wildcard tests/helpers/*.c))
LAB_BINS += $(LAB_HELPERS)

$(LAB_HELPERS): build/lab/bin/%: tests/helpers/%.c build/lib/libqcycles-ring.a
	@mkdir -p $(@D) build/tests/helpers
	$(CC) $(CPPFLAGS) -MF build/tests/helpers/$*.d $(CFLAGS) -Ilib -o $@ $< \
		build/lib/libqcycles-ring.a -Wl,--as-needed -lbpf -lpcap -lz

# Keys, made as docs/install.md says, and the program that signs with them.
lab-payload: build/lab/signing/sign-file

build/lab/signing/sign-file: tests/build.mk
	@mkdir -p $(@D)
	for key in enrolled:/CN=ours namesake:/CN=ours stranger:/CN=stranger firm:/O=Firm/CN=firm; do \
		name=$${key%:*}; \
		openssl req -new -x509 -newkey rsa:2048 -nodes -days 36500 -subj "$${key#*:}/" \
			-keyout $(@D)/$$name.key -outform DER -out $(@D)/$$name.der 2>/dev/null || exit; \
	done
	tree=$$(scripts/kernel-tree 6.1) && cp "$$tree/headers/scripts/sign-file" $@

build/lab/%/plant.ko: $(wildcard tests/helpers/plant/*)
	@tree=$$(scripts/kernel-tree $*) && \
	scripts/build-modules "$$tree/headers" $(@D) tests/helpers/plant

test-programs: $(LAB_HELPERS) build/tests/cli/fail-alloc.so build/tests/lab/count-frames

test-programs: build/tests/cli/page-by-page.so

build/tests/cli/%.so: tests/cli/%.c
	@mkdir -p $(@D)
	$(CC) $(CPPFLAGS) $(CFLAGS) -shared -fPIC -o $@ $<

test-programs: build/tests/nics/mock.so build/tests/nics/list-names

build/tests/nics/mock.so: $(wildcard tests/nics/mock/*.[ch])
	@mkdir -p $(@D)
	$(CC) $(CPPFLAGS) $(CFLAGS) -shared -fPIC -o $@ $(filter %.c,$^) -lmnl

build/tests/nics/list-names.o: override CPPFLAGS += $(QC_LIB_CPPFLAGS)
build/tests/nics/list-names: %: %.o $(QC_LIB)
	$(CC) $(CFLAGS) $(LDFLAGS) -o $@ $^ $(QC_LIB_LDLIBS)

BENCH_BINS += build/tests/bench/day

build/tests/bench/day.o: override CPPFLAGS += $(QC_LIB_CPPFLAGS)
build/tests/bench/day: %: %.o $(QC_LIB)
	$(CC) $(CFLAGS) $(LDFLAGS) -o $@ $^ $(QC_LIB_LDLIBS)

LAB_BINS += build/lab/bin/analyser

build/lab/bin/analyser: build/examples/analyser.o build/lib/libqcycles-ring.a
	@mkdir -p $(@D)
	$(CC) $(CFLAGS) $(LDFLAGS) -o $@ $^

build/examples/analyser.o: override CPPFLAGS += -Ilib
