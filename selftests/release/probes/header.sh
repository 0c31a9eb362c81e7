# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=sh
# Every constant and field of pcm.h, as the compiler sees them.

# Reserved fields are there to be used, the minor version counts additions, and
# a record may grow at its end.
layout() {
	awk '
	function show(subject, name, value) {
		printf "printf(\"%s %s=%%llu\\n\", (unsigned long long)%s);\n",
			subject, name, value
	}
	BEGIN { print "#include <stddef.h>\n#include <stdio.h>\nint main(void) {" }
	$1 == "#define" && $2 ~ /^PCM_[A-Z0-9_]+$/ {
		if ($3 !~ /^"/ && $2 != "PCM_FORMAT_MINOR")
			show("define", $2, $2)
	}
	/^(enum|struct) [a-z0-9_]+ \{/ {
		sort = $1; type = $2
		if (sort == "struct" && type !~ /_.*_record$/)
			show(type, "size", "sizeof(struct " type ")")
		next
	}
	/^\}/ { sort = "" }
	sort == "enum" && $2 == "=" { show(type, $1, $1) }
	sort == "struct" && match($0, /[a-z0-9_]+(\[.*\])?;/) {
		field = substr($0, RSTART)
		open = field ~ /\[\]/
		sub(/[[;].*/, "", field)
		if (field == "reserved")
			next
		show(type, field, "offsetof(struct " type ", " field ")")
		member = "((struct " type " *)0)->" field (open ? "[0]" : "")
		show(type, field ".size", "sizeof(" member ")")
	}
	END { print "}" }' "$1" | cc -include "$1" -xc -o layout - && ./layout
}

see subjects 'layout pcm.h'
