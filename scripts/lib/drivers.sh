# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# The patched Linux drivers. Each directory of driver-patches/ with a "sources"
# file is one; that file lists the paths in a kernel tree that the module needs.

patch_dir=${root:?}/driver-patches
drivers=()
for sources in "$patch_dir"/*/sources; do
	drivers+=("$(basename "${sources%/sources}")")
done

# Each driver's series, in order. The first stands alone.
accounting_patch=1-accounting.patch
tap_patch=2-tap.patch
driver_patches=("$accounting_patch" "$tap_patch")

driver_sources() {
	grep -v '^#' "$patch_dir/$1/sources"
}

# has_driver TREE DRIVER
has_driver() {
	[ -e "$1/$(driver_sources "$2" | sed -n 1p)" ]
}

# copy_driver TREE DRIVER TO: keeps the tree's layout.
copy_driver() {
	mkdir -p "$3"
	driver_sources "$2" | tar -C "$1" -chf - -T - | tar -C "$3" -xf -
	chmod -R u+w "$3"
}

# is_applied TREE FILE
is_applied() {
	run_patch "$1" "$2" --dry-run --reverse >/dev/null
}

# patches_applied TREE DRIVER: how many of its series. Each changes lines of the
# one before, so only the last that was applied can be recognised.
patches_applied() {
	local count=${#driver_patches[@]}

	while [ "$count" -gt 0 ] && ! is_applied "$1" "$patch_dir/$2/${driver_patches[count - 1]}"; do
		count=$((count - 1))
	done
	echo "$count"
}

# No fuzz: with so little context, a near miss would be a wrong place.
run_patch() {
	LC_ALL=C patch -d "$1" -p1 --force --fuzz=0 --no-backup-if-mismatch \
		--reject-file=- "${@:3}" <"$2" 2>&1
}

# failed_hunks PATCH: turns patch's output into "hunk N of FILE (FUNCTION)".
failed_hunks() {
	awk 'NR == FNR {
		if ($1 == "+++") { file = substr($2, 3); n = 0 }
		if ($1 == "@@") { sub(/^@@[^@]*@@ ?/, ""); near[file, ++n] = $0 }
		next
	}
	/^checking file / { file = $3 }
	/^Hunk #[0-9]+ FAILED/ {
		n = substr($2, 2)
		printf "%shunk %d of %s (near \"%s\")", sep, n, file, near[file, n]
		sep = ", "
	}' "$1" -
}

# misfit TREE PATCH: prints what does not fit, or fails if all of it does.
misfit() {
	local output hunks

	! output=$(run_patch "$1" "$2" --dry-run) || return
	hunks=$(failed_hunks "$2" <<<"$output")
	echo "${2#"$patch_dir/"}: ${hunks:-$output}"
}

# Where kernels differ too much for one patch, a driver also has variants/, of
# which one must fit. Its context decides, so a vendor's backports do no harm.
# variant_for TREE DRIVER
variant_for() {
	local variant problem problems=

	for variant in "$patch_dir/$2"/variants/*; do
		if is_applied "$1" "$variant/$accounting_patch" ||
			! problem=$(misfit "$1" "$variant/$accounting_patch"); then
			echo "$variant"
			return
		fi
		problems+="$problem; "
	done
	die "nothing was changed, as no variant of $2 fits: ${problems}see docs/porting.md"
}

# require_fit TREE FILE
require_fit() {
	local problem advice="see docs/porting.md"

	problem=$(misfit "$1" "$2") || return 0
	[[ $2 != */"$tap_patch" ]] || advice="leave out the tap, or $advice"
	die "nothing was changed, as this does not fit: $problem; $advice"
}

# apply_patch TREE DRIVER PATCH: one of its series; all of that, or none.
apply_patch() {
	local files=("$patch_dir/$2/$3") file variant

	require_fit "$1" "${files[0]}"
	if [ -d "$patch_dir/$2/variants" ]; then
		variant=$(variant_for "$1" "$2") || exit
		require_fit "$1" "$variant/$3"
		files+=("$variant/$3")
	fi
	for file in "${files[@]}"; do
		run_patch "$1" "$file" >/dev/null
	done
}

# apply_patches TREE DRIVER [COUNT]: what TREE lacks of the first COUNT, or of all.
apply_patches() {
	local i

	for ((i = $(patches_applied "$1" "$2"); i < ${3-${#driver_patches[@]}}; i++)); do
		apply_patch "$1" "$2" "${driver_patches[i]}"
	done
}

# module_directory TREE DRIVER TO: the driver alone, as an external module.
module_directory() {
	local first

	first=$1/$(driver_sources "$2" | sed -n 1p)
	if [ -d "$first" ]; then
		cp -r "$first" "$3"
	else
		mkdir "$3"
		driver_sources "$2" | while read -r path; do
			install -Dm644 "$1/$path" "$3/$(realpath --relative-to="${first%/*}" "$1/$path")"
		done
		echo "obj-m += $2.o" >"$3/Kbuild"
	fi
}

# copy_headers TREE: what a patched driver includes.
copy_headers() {
	mkdir -p "$1/include"
	cp -r "$root/include/." "$patch_dir/core/include/." "$1/include"
}
