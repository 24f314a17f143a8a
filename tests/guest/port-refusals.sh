# shellcheck shell=sh source-path=tests
# What could not be finished or brought back is refused by name, with the port untouched.
# lab:
# drivers: ixgbe
# kernels: 6.1
. guest/port-lib.sh

untouched() {
	cat $net/ifindex $net/carrier_changes
	ethtool -k eth2
}

rebind() {
	refused 3 "$1" compare eth2 --rebind --paths capmod,dpdk
}

start_container
untouched >"$tmp/before"

for kind in "vlan id 9" macvlan; do
	# shellcheck disable=SC2086 # its options
	ip link add link eth2 name boxed netns "$container" type $kind
	rebind "the upper device boxed in another namespace"
	contained ip link delete boxed
done

undo "ip netns delete idle"
ip netns add idle
ip link add link eth2 name parked netns idle type macvlan
rebind "the upper device parked in another namespace"
ip -n idle link delete parked

undo "tc qdisc delete dev eth2 clsact 2>/dev/null"
tc qdisc add dev eth2 clsact
tc filter add dev eth2 ingress matchall action drop
rebind "the tc filter matchall"
tc qdisc delete dev eth2 clsact

# The kernel does not give a size table's contents back.
tc qdisc add dev eth2 root handle 1: stab linklayer atm pfifo
rebind "cannot be brought back: the qdisc pfifo 1:0 on eth2"
tc qdisc delete dev eth2 root

tc qdisc add dev eth2 root handle 1: mqprio num_tc 2 map 0 1 queues 2@0 2@2 hw 0
refused 3 "cannot be brought back: the traffic classes of mqprio on eth2" sweep eth2
tc qdisc delete dev eth2 root

pages=/proc/sys/vm/nr_hugepages
set_file $pages 0
rebind "no free hugepages"
echo 128 >$pages

# The lab has no SR-IOV and no IOMMU, so these are made up in a copy of the NIC's directory.
nic=/sys/bus/pci/devices/0000:01:00.0
real=$(readlink -f $nic)
undo "umount /sys/bus/pci/devices /sys/bus/pci/drivers 2>/dev/null"
mount -t tmpfs made-up /sys/bus/pci/devices
mkdir $nic
ln -s "$real"/* $nic
touch $nic/virtfn0 $nic/virtfn1
rebind "cannot be brought back: 2 virtual functions on eth2"
rm $nic/virtfn* $nic/device
echo 0x7777 >$nic/device
rebind "dpdk-cap has no driver for the NIC 8086:7777"
mkdir -p $nic/iommu_group/devices
ln -s "$real" $nic/iommu_group/devices
ln -s "$real" $nic/iommu_group/devices/0000:01:00.1
rebind "shares its IOMMU group with 0000:01:00.1, which ixgbe drives"
umount /sys/bus/pci/devices

# modprobe succeeds, and there is no driver.
mount -t tmpfs made-up /sys/bus/pci/drivers
rebind "needs the module uio_pci_generic"
umount /sys/bus/pci/drivers

refused 2 "not bound to a DPDK driver" compare eth2 --dpdk-port 01:00.0
refused 2 "no Ethernet NIC at 0000:77:00.0" compare eth2 --dpdk-port 0000:77:00.0
exec 7<"/dev/$(ls /sys/bus/pci/devices/0000:02:00.0/uio)"
refused 3 "another program has 0000:02:00.0 open" compare eth2 --dpdk-port 02:00.0
exec 7<&-

untouched | diff "$tmp/before" - || fail "a refusal touched the port"

# With --force, what will be lost is listed first, and the rest comes back.
ip link add link eth2 name tap7 type macvtap
ip link add overlay type vxlan id 7 dev eth2 dstport 4789
start_xdp pass
rebind "has the upper device tap7, .* and destroy an XDP program on eth2, .*tap7, .*overlay"
run 0 compare eth2 --rebind --force --paths dpdk --repeat 1 --traffic 'echo measuring; lab-traffic --count 10'
expect "the list" "$(sed 's/.*rebind destroys //; s/, which will.*//' "$tmp/err" | paste -sd,)" \
	"an XDP program on eth2,the macvtap device tap7,the vxlan device overlay,measuring"
stop

undo "ip link delete bond7; renew_port"
ip link set eth2 down
ip link add bond7 type bond mode active-backup
ip link set eth2 master bond7
ip link set bond7 address 02:00:00:00:0b:0b up
wait_for_link
links() {
	ip -brief link show | awk '{ print $1, $3, $4 }'
}
links >"$tmp/links"
run 0 compare eth2 --rebind --force --paths dpdk --repeat 1 --traffic 'lab-traffic --count 10'
links | diff "$tmp/links" - || fail "the bond has changed"
expect "a bond's port" "$(cat /sys/class/net/bond7/bonding/slaves)" eth2
