# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=sh source-path=demo
. ./lib.sh

echo "compare turns GRO off, so capmod's stack costs less than above."
typed "qcycles compare eth2 --rebind --traffic 'lab-traffic${frames:- --count 20000}'"
