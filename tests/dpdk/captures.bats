#!/usr/bin/env bats
# SPDX-License-Identifier: GPL-2.0
# The one reader of capture files: alone, as the lab's wire and the demo have
# it, and in dpdk-cap.
# shellcheck disable=SC2154 # set by common.bash and by "run"

load common

count() {
	"$root/build/tests/lab/count-frames" "$1"
}

# rewrite MAGIC ORDER [LINK-TYPE]: a pcap on stdin, in Perl's byte order V or N.
rewrite() {
	perl -e 'my ($magic, $l, $link) = @ARGV; my $s = $l eq "V" ? "v" : "n";
		read STDIN, $_, 24; print pack "$l $s $s x8 $l $l", hex $magic, 2, 4, 65535, $link // 1;
		while (read STDIN, $_, 16) {
			my @header = unpack "V4", $_;
			read STDIN, $_, $header[2];
			print pack("${l}4", @header), $_;
		}' "$@"
}

# refused FILE WORDS: by dpdk-cap and by the reader alone, in one line each.
refused() {
	run -2 on "net_pcap0,rx_pcap=$1"
	[[ ${#lines[@]} == 1 && $output == "dpdk-cap: cannot replay '$1': "*"$2"* ]]
	run -2 count "$1"
	[[ ${#lines[@]} == 1 && $output == *"$2"* ]]
}

@test "the pcapng test files give their count, or the cause" {
	local files=$root/../shared/pcapng opened=0

	[ -e "$files/expected.tsv" ] || skip "../shared/pcapng is absent"
	while IFS=$'\t' read -r file packets error; do
		echo "$file"
		if [ "$error" = - ]; then
			[ "$(count "$files/$file")" = "$packets" ]
			opened=$((opened + 1))
		else
			refused "$files/$file" "${error##*: }"
		fi
	done < <(tail -n +2 "$files/expected.tsv")
	[ $opened = 22 ]

	on "net_pcap0,rx_pcap=$files/output_be/basic/test010.pcapng" --count 4 --json |
		holds 'row.packets == 4'
}

@test "gzipped, nanosecond and big-endian files do the same work as a plain one" {
	make_pcap --count 100 >plain
	rewrite a1b23c4d V <plain >nanosecond
	rewrite a1b2c3d4 N <plain >big-endian
	rewrite a1b23c4d N <plain | gzip >all.gz
	{ head -c 999 plain | gzip && tail -c +1000 plain | gzip; } >two-parts.gz
	for file in plain nanosecond big-endian all.gz two-parts.gz; do
		[ "$(count $file)" = 100 ]
		on net_pcap0,rx_pcap=$file --count 100 --handler parse --json |
			jq -c '.paths[0] | [.packets, .digest]'
	done >results
	[ "$(grep -c '^\[100,' results)" = 5 ]
	[ "$(sort -u results | wc -l)" = 1 ]
}

@test "a file that is cut off says so" {
	make_pcap --count 100 >whole
	head -c $((24 + 76 * 50 + 30)) whole >in-a-frame
	refused in-a-frame "cut off after 50 frames"
	head -c 10 whole >in-the-header
	refused in-the-header "cut off before its first frame"
	gzip <whole | head -c -4 >in-the-trailer.gz
	refused in-the-trailer.gz "gzip data is cut off"
	{ gzip <whole | head -c -8 && printf 12345678; } >checksum.gz
	refused checksum.gz "gzip data is damaged"
}

@test "what is no capture of Ethernet is named" {
	: >empty
	refused empty "it is empty"
	echo "12:00:00 IP 192.0.2.1 > 192.0.2.2: UDP" >text
	refused text "give a pcap or pcapng file"
	make_pcap | xz >packed
	refused packed "run unxz on it"
	make_pcap | rewrite a1b2c3d4 V 113 >cooked
	refused cooked "Linux cooked v1, not Ethernet"
}
