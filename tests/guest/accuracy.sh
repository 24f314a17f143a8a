# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=sh source-path=tests
# Planted instructions come out as cycles, in the handler stage and no other.
# lab: --exact
# kernels: one
. guest/lib.sh

# measure HANDLER OPTION...
measure() {
	load_capmod path="$path" handler="$1"
	shift
	mark_run
	traffic "$@"
	expect_packets "packets" "$(wire offered)" >/dev/null
	costs
}

# check WHAT FRAMES OPTION...: the wider margin of spin:10000 needs fewer frames.
check() {
	what=$1 frames=$(for_a_cost "$2")
	shift 2
	measure count --count "$frames" "$@"
	base_cost=$cost base_rx=$rx base_stack=$stack base_handler=$handler
	# The stages come from a sample, in which a long tick evens out less well.
	for n in 1000 10000; do
		measure spin:$n --count $((frames * 1000 / n)) "$@"
		expect_cost "$what, spin:$n: whole" $((cost - base_cost)) $n $((n / 100 + tick / 4))
		margin=$((n / 50 + tick - 1))
		expect_cost "$what, spin:$n: handler" $((handler - base_handler)) $n $margin
		# Here the two trade the sample's noise, as docs/method.md says. Their sum is steady.
		if [ "$driver $what" = "virtio_net capmod, bursts of 1" ]; then
			expect_cost "$what, spin:$n: rx and stack" \
				$((rx + stack - base_rx - base_stack)) 0 $margin
			margin=$((2 * margin + 80)) # six standard deviations
		fi
		expect_cost "$what, spin:$n: rx" $((rx - base_rx)) 0 $margin
		expect_cost "$what, spin:$n: stack" $((stack - base_stack)) 0 $margin
	done
}

# The first frames pay for filling the kernel's caches of pages and skbs.
traffic --count 5000
for path in driver capmod; do
	check "$path, flood" 38400
	check "$path, bursts of 1" 6600 --burst 1
	for burst in 63 64 65; do
		check "$path, bursts of $burst" $((burst * 600)) --burst $burst
	done
done
