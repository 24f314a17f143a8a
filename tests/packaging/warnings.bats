# SPDX-License-Identifier: GPL-2.0
# Which of a compiler's warnings stop a build.
# shellcheck disable=SC2154 # common.bash sets root

load common

# compile CODE [VARIABLE=VALUE...]: by the Makefile's own rule, outside the checkout.
compile() {
	local object=build/$BATS_TEST_TMPDIR/code.o

	echo "$1" >"$BATS_TEST_TMPDIR/code.c"
	env -u WERROR make -s -n -C "$root" "${@:2}" "$object" >"$BATS_TEST_TMPDIR/commands"
	env -C "$BATS_TEST_TMPDIR" sh -e commands
}

@test "a warning stops the tests' build, and not a user's" {
	run -0 compile 'static int idle;'
	says -Wunused-variable
	run ! compile 'static int idle;' WERROR=1
	says -Werror=unused-variable
}

@test "a call that does not fit its library stops any build" {
	run ! compile 'int f(void) { return gone(); }'
	says implicit-function-declaration
	run ! compile 'void wider(long *); void f(int *n) { wider(n); }'
	says incompatible-pointer-types
	run ! compile 'void moved(long *); void f(long n) { moved(n); }'
	says int-conversion
}
