#!/usr/bin/env bats
# SPDX-License-Identifier: GPL-2.0
# The image and the command of docs/install.md, under Docker's own profiles. The
# daemon has a network of its own, which is its "host", and leaves no file behind.
# shellcheck disable=SC2154,SC2034,SC2030,SC2031 # shared with what is loaded

load ../cli/common
load ../cli/live
load ../cli/namespaces
load ../cli/veth

setup_file() {
	make -s -C "$BATS_TEST_DIRNAME/../.." static qcycles build/lab/bin/lab-offer >&2
}

teardown() {
	stop_started
}

# from_manual FIRST: the lines of the example that starts so.
from_manual() {
	sed -n "/^    $1/,/^\$/ s/^ *//p" "$root/docs/install.md"
}

# start_docker SUITE PACKAGE...: with bookworm's runc, which fits the host's C library.
start_docker() {
	local docker runc

	docker=$("$root/scripts/lib/unpack-packages" "$@")
	runc=$("$root/scripts/lib/unpack-packages" bookworm runc)
	PATH=$docker/usr/bin:$docker/usr/sbin:$runc/usr/sbin:$PATH
	export DOCKER_HOST=unix://$PWD/socket DOCKER_CONFIG=$PWD/client DOCKER_BUILDKIT=0
	mkdir store image
	echo '{}' >daemon.json
	# shellcheck disable=SC2016 # for the inner shell
	"${inside[@]}" unshare --mount sh -ec '
		mount -t tmpfs run /run
		mount -t tmpfs store store
		for dir in /etc /opt; do
			mkdir store$dir store$dir.work
			mount -t overlay -o lowerdir=$dir,upperdir=store$dir,workdir=store$dir.work own $dir
		done
		exec dockerd --config-file daemon.json --host "$DOCKER_HOST" --data-root "$PWD/store/data" \
			--storage-driver vfs --bridge none --iptables=false --ip-forward=false \
			--cgroup-parent /
		' >daemon.log 2>&1 3>&- &
	started+=($!)
	wait_until docker info >/dev/null 2>&1

	cp "$root/qcycles-static" image
	from_manual 'FROM ' >image/Dockerfile
	docker build --quiet --tag qcycles image
}

# measures SED: with the manual's command so edited, and no terminal.
measures() {
	local command

	command=$(from_manual 'docker run' | sed "s/ -it / /; s/top eth2/top --json -n 1 eth2/; $1")
	start said "${inside[@]}" tcpdump -qi eth2 -w /dev/null
	"${inside[@]}" lab-offer feed 600000 2000 >/dev/null 3>&- &
	started+=($!)
	run -0 sh -c "$command"
	gives '[.source, .all.cycles_per_packet > 0]' '["bpf",true]'
	gives '[.readers[] | select(.cycles_per_packet > 0) | .process]' '["tcpdump"]'
}

enter() {
	need_bpf
	new_namespace inside
	make_veth
}

@test "the manual's command measures in Debian 13's Docker" {
	enter
	start_docker trixie docker.io docker-cli containerd
	measures ''
}

@test "and in Debian 12's, with SYS_ADMIN for BPF and PERFMON" {
	enter
	start_docker bookworm docker.io containerd
	measures 's/BPF --cap-add PERFMON/SYS_ADMIN/'
}
