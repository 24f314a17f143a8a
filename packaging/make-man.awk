# SPDX-License-Identifier: GPL-2.0
# For make-man. NAME, SYNOPSIS and the list of options or commands come from
# --help. The prose is mdoc from ".Sh DESCRIPTION" on. Under ".Sh OPTIONS" it may
# have entries such as ".It --seconds", which add to that option's line of help.

function fail(text) {
	print FILENAME ": " text >"/dev/stderr"
	exit 1
}

# Text that roff will not take for a request or an escape.
function literal(text) {
	gsub(/\\/, "&e", text)
	return "\\&" text
}

# Turns "top [-n N]" into "Cm top Oo Fl n Ar N Oc".
function mark_up(text,    word, count, i, out) {
	gsub(/\]\.\.\./, "...]", text)
	gsub(/[][|,]/, " & ", text)
	count = split(text, word)
	for (i = 1; i <= count; i++) {
		if (word[i] == "[")
			word[i] = "Oo"
		else if (word[i] == "]")
			word[i] = "Oc"
		else if (word[i] ~ /^-/)
			word[i] = "Fl " substr(word[i], 2)
		else if (word[i] ~ /^[A-Z]/)
			word[i] = "Ar " word[i]
		else if (word[i] ~ /^[a-z]/)
			word[i] = "Cm " word[i]
		out = out (i > 1 ? " " : "") word[i]
	}
	return out
}

function add_item(section, key, head, text) {
	list_section = section
	item[++items] = key
	entry[key] = ".It " head "\n" literal(text) "\n"
}

part == "help" && sub(/^(Usage|   or): /, "") {
	synopsis = synopsis ".Nm " $1 "\n." mark_up(substr($0, length($1) + 1)) "\n"
	next
}

part == "help" && NF && !summary {
	summary = tolower(substr($0, 1, 1)) substr($0, 2, length($0) - 2)
}

part == "help" && /^  (-., |    )--/ {
	sub(/^ +/, "")
	split($0, column, /   */)
	match($0, /--[^ ]+/)
	add_item("OPTIONS", substr($0, RSTART, RLENGTH), mark_up(column[1]), column[2])
}

part == "help" && page == "qcycles" && /^  [a-z]/ {
	command = $1
	sub(/^ +[^ ]+ +/, "")
	add_item("COMMANDS", command, "Xr qcycles-" command " 1", $0 ".")
}

part == "help" || /^\.\\"/ {
	next
}

$1 == ".Sh" {
	section = $2
	option = ""
}

section == "DESCRIPTION" {
	description = description $0 "\n"
	next
}

section != "OPTIONS" {
	rest = rest $0 "\n"
	next
}

/^\.It --/ {
	option = $2
	$0 = ".Pp"
}

$1 != ".Sh" && !stray {
	if (option in entry)
		entry[option] = entry[option] $0 "\n"
	else
		stray = "line " FNR " is about '" option "', which --help does not list"
}

END {
	if (!synopsis)
		fail("got no --help for it; for another machine's programs, set EMULATOR")
	if (!description)
		fail("it has no .Sh DESCRIPTION")
	if (stray)
		fail(stray)
	print ".\\\" SPDX-License-Identifier: GPL-2.0"
	print ".Dd " date "\n.Dt " toupper(page) " 1\n.Os qcycles"
	print ".Sh NAME\n.Nm " page "\n.Nd " literal(summary)
	printf ".Sh SYNOPSIS\n%s%s", synopsis, description
	print ".Sh " list_section "\n.Bl -tag -width Ds"
	for (i = 1; i <= items; i++)
		printf "%s", entry[item[i]]
	printf ".El\n%s", rest
}
